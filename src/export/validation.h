// The few calls of testlib that validator.cpp makes, with Kattis's exit codes: 42 if the input is
// valid, and 43 if not. For any other call, include testlib.h built for Kattis in its place.
#pragma once

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

class InStream {
public:
    long long line = 1;

    // 0 at the end of the input.
    char curChar() { return eof() ? 0 : ahead.back(); }
    void skipChar() {
        line += curChar() == '\n';
        ahead.pop_back();
    }
    void unreadChar(char character) {
        line -= character == '\n';
        ahead += character;
    }
    bool eof() {
        int byte = ahead.empty() ? std::getchar() : EOF;
        if (byte != EOF) ahead += char(byte);
        return ahead.empty();
    }
    // Reads the end of a line if it comes next.
    bool eoln() { return skip('\n'); }

    void readSpace() { expect(skip(' '), "a space"); }
    void readEoln() { expect(eoln(), "a line feed"); }
    // Ends the program.
    void readEof() {
        expect(eof(), "the end of the input");
        std::exit(42);
    }
    std::string readToken() {
        std::string token;
        for (; static_cast<unsigned char>(curChar()) > ' '; skipChar()) token += curChar();
        expect(!token.empty(), "a word or a number");
        return token;
    }
    long long readLong(long long least, long long most, const char* name) {
        return readInteger(least, most, name);
    }
    // As in testlib, so that what compiles here compiles there.
    unsigned long long readLong(unsigned long long least, unsigned long long most, const char* name) {
        return readInteger(least, most, name);
    }
    unsigned long long readUnsignedLong(unsigned long long least, unsigned long long most, const char* name) {
        return readInteger(least, most, name);
    }

    [[noreturn]] void reject(const std::string& reason) {
        std::fprintf(stderr, "line %lld: %s\n", line, reason.c_str());
        std::exit(43);
    }

private:
    // What was looked at and is not yet read, last first.
    std::string ahead;

    bool skip(char wanted) {
        if (curChar() != wanted) return false;
        skipChar();
        return true;
    }
    void expect(bool is_met, const char* what) {
        if (!is_met) reject(std::string("expected ") + what);
    }
    static void parse(const std::string& token, long long& number) {
        number = std::strtoll(token.c_str(), nullptr, 10);
    }
    static void parse(const std::string& token, unsigned long long& number) {
        number = std::strtoull(token.c_str(), nullptr, 10);
    }
    template <class T>
    T readInteger(T least, T most, const char* name) {
        std::string token = readToken();
        T number;
        parse(token, number);
        // Writing it back shows an overflow, a needless sign or zero, and any other character.
        if (std::to_string(number) != token || number < least || number > most) {
            reject(std::string("expected ") + name + " from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return number;
    }
};

static InStream inf;

inline void registerValidation(int, char*[]) {}
// Messages name the line, and so need no case.
inline void setTestCase(int) {}

inline void ensuref(bool condition, const char* format, ...) {
    if (condition) return;
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    inf.reject(reason);
}
