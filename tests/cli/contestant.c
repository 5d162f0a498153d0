/* Solutions with the bugs that people really write. Usage: contestant nim|stones BUG */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char *bug;

static int has(const char *name) { return !strcmp(bug, name); }

static void use_stack(void) {
    volatile char local[16 << 20];
    for (size_t i = 0; i < sizeof local; i += 4096) local[i] = 1;
}

static void use_memory(size_t bytes) {
    volatile char *block = malloc(bytes);
    for (size_t i = 0; i < bytes; i += 4096) block[i] = 1;
}

static void nim(void) {
    long sum = 0;
    for (int piles; scanf("%d", &piles) == 1;) {
        if (!has("stale-state")) sum = 0;
        for (int i = 0; i < piles; i++) {
            long pile;
            if (scanf("%ld", &pile) != 1) exit(9);
            if (has("crash")) assert(pile < 1000);
            if (has("short-array") && i == 19) continue;
            if (has("16-bit")) pile = (unsigned short)pile;
            sum = has("parity") ? (sum + pile) % 2 : sum ^ pile;
        }
        while (has("hang")) pause();
        while (has("late-hang") && piles == 5) pause();
        while (has("endless-output")) puts("Yes");
        while (has("memory-hog")) {
            volatile char *page = malloc(4096);
            *page = 1;
        }
        if (has("chatty")) fprintf(stderr, "%0200ld\n", sum);
        printf("%s%s", sum ? "Yes" : "No", has("crlf") ? " \r\n" : has("no-separator") ? "" : "\n");
    }
}

static void stones(void) {
    int value[23] = {0}, pile[23];
    for (int d = 1; d < 23; d++) {
        char seen[128] = {0};
        for (int a = 0; a < d; a++)
            for (int b = 0; b < d; b++) seen[value[a] ^ value[b]] = 1;
        while (seen[value[d]]) value[d]++;
    }
    int from_empty = has("empty-source"), only_odd = has("odd-sources");
    int gap = has("j-below-k"), keep_last = has("not-smallest");
    for (int n, game = 1; scanf("%d", &n) == 1 && n; game++) {
        int sum = 0, best[3] = {-1, -1, -1};
        for (int i = 0; i < n; i++) {
            if (scanf("%d", &pile[i]) != 1) exit(9);
            sum ^= pile[i] % 2 * value[n - 1 - i];
        }
        for (int i = 0; i < n; i++) {
            if (only_odd ? pile[i] % 2 == 0 : !pile[i] && !from_empty) continue;
            for (int j = i + 1; j < n; j++)
                for (int k = j + gap; k < n; k++)
                    if ((value[n - 1 - i] ^ value[n - 1 - j] ^ value[n - 1 - k]) == sum &&
                        (best[0] < 0 || keep_last))
                        best[0] = i, best[1] = j, best[2] = k;
        }
        printf("Game %d: %d %d %d\n", game, best[0], best[1], best[2]);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    bug = argv[2];
    if (has("large-stack")) use_stack();
    if (has("66-mib")) use_memory(66 << 20);
    while (has("100-ms") && clock() < CLOCKS_PER_SEC / 10) {}
    strcmp(argv[1], "nim") ? stones() : nim();
}
