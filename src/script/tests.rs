use super::Caps;
use crate::Solver;
use crate::problem::file::ProblemFile;
use crate::stream::MIN_CAPACITY;

/// The answers, or the error. The script starts on line 3.
fn run(script: &str, input: &str) -> Result<String, String> {
    run_with("input = 'n; a[n]'", 1, script, input)
}

fn run_with(keys: &str, threads: usize, script: &str, input: &str) -> Result<String, String> {
    let text = format!("{keys}\nscript = \'\'\'\n{script}\'\'\'");
    let caps = Caps {
        steps: 1_000_000,
        memory: 8 << 20,
        memo: 5000,
    };
    let problem = ProblemFile::parse(&text, "p.toml").and_then(|file| file.build(caps));
    let solver = Solver::new(problem.map_err(|error| error.to_string())?);
    let mut answers = Vec::new();
    let solver = solver.threads(threads.try_into().unwrap());
    let solver = if threads > 1 {
        solver.with_chunk_capacity(MIN_CAPACITY)
    } else {
        solver
    };
    solver
        .solve(input.as_bytes(), &mut answers, drop)
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8(answers).unwrap())
}

fn answer(body: &str) -> Result<String, String> {
    run(&format!("function answer()\n{body}\nend"), "2 3 4")
}

#[test]
fn a_script_sees_only_these_names() {
    let names = |table: &str| {
        answer(&format!("local all = {{}} for name in pairs({table}) do all[#all + 1] = name end return table.concat(all, ' ')")).unwrap()
    };
    assert_eq!(
        names("_G"),
        "_G a answer assert error grundy ipairs leave math n next pairs print random rawequal select string table tonumber tostring type\n"
    );
    assert_eq!(
        names("string"),
        "byte char dump find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper\n"
    );
    for call in [
        "('').dump(answer)",
        "math.random()",
        "('a'):gsub('a', 'b')",
        "pcall(answer)",
        "os.time()",
    ] {
        let error = answer(&format!("return {call}")).unwrap_err();
        assert!(error.contains("is left out; "), "{error}");
    }
    assert!(run("\x1BLua", "").is_err());
}

#[test]
fn no_script_outlasts_its_caps() {
    let steps = "took more than 1000000 steps";
    let memory = "needs more than 8388608 bytes";
    for (body, reason) in [
        ("while true do end", steps),
        ("local function f() return f() end f()", steps),
        ("table.move({}, 1, 1 << 62, 2)", steps),
        ("table.sort(a, function() while true do end end)", steps),
        (
            "local t = {} for i = 62, 0, -1 do t[1 << i] = 1 end while true do table.insert(t, 1, 1) end",
            steps,
        ),
        (
            "local s = ('x'):rep(2e6) while true do local _ = s:upper() end",
            steps,
        ),
        (
            "local t = {} for i = 1, 5e4 do t[i] = i end while true do table.concat(t) for j = 1, 300 do end end",
            steps,
        ),
        (
            "local s, t = ('x'):rep(2e6), {} for i = 1, 1e4 do t[i] = s end while true do table.sort(t) end",
            steps,
        ),
        ("return ('x'):rep(1 << 30)", memory),
        ("local s = 'x' while true do s = s .. s end", memory),
        ("local function f() return 1 + f() end f()", memory),
        ("return (''):rep(1 << 62) .. nil", "concatenate"),
    ] {
        let error = answer(body).unwrap_err();
        assert!(
            error.contains(reason) && error.starts_with("1:1: case 1: p.toml:"),
            "{body}: {error}"
        );
    }
    assert!(run("while true do end", "").unwrap_err().contains(steps));
}

#[test]
fn each_case_has_its_own_steps() {
    let script = "function wins() for i = 1, 4e5 do end return true end";
    assert_eq!(run(script, &"1 1\n".repeat(5)).unwrap(), "Yes\n".repeat(5));
}

#[test]
fn a_mistake_gives_its_line_and_its_case() {
    for (script, reason) in [
        (
            "function wins()\nreturn a[2] > 0 end",
            "p.toml:4: attempt to compare",
        ),
        (
            "\nfunction wins() return n == 2 or 1 end",
            "p.toml:4: wins() must return true or false",
        ),
        (
            "function piles() return { n == 2 and 1 or a[1] / 2 } end",
            "p.toml:3: item 1 of the result of piles() must be an integer from 0, not the float 2.5",
        ),
        ("function piles() return { n - 2 } end", "not the number -1"),
        (
            "function piles() return { n == 2 and 1 or nil, 1 } end",
            "not nil",
        ),
        (
            "function value(heap) return 4 - heap end",
            "the result of value() must be an integer from 0",
        ),
        (
            "function moves(heap)\nif heap == 5 then leave(5) end end",
            "p.toml:4: a move from pile 5 leaves a pile of 5",
        ),
        (
            "function moves(heap)\nif heap == 5 then leave(1, 2.0) end end",
            "p.toml:4: a pile must be an integer from 0",
        ),
        (
            "function answer() return n == 2 and '' or error('\\27[2J') end",
            "p.toml:3: \\x1b[2J",
        ),
    ] {
        let error = run(script, "2 1 2\n1 5\n").unwrap_err();
        assert!(
            error.starts_with("2:1: case 2: ") && error.contains(reason),
            "{script}: {error}"
        );
    }
    let error = run("function wins() return true end", "1 9223372036854775808").unwrap_err();
    assert!(
        error.contains("`a` is 9223372036854775808, past 2^63-1"),
        "{error}"
    );
    assert!(
        run("\n\nfunction wins(", "")
            .unwrap_err()
            .starts_with("line 5: ")
    );
    let misnamed = run("function win() end", "").unwrap_err();
    assert!(misnamed.contains("did you mean `function wins`"));
    assert!(
        run("function solve() end", "")
            .unwrap_err()
            .contains("defines no global function")
    );
}

#[test]
fn a_likely_slip_is_refused_with_advice() {
    let wins = "function wins() return true end";
    for (script, advice) in [
        (
            &*format!("{wins}\nfunction validate() end"),
            "line 4: nothing calls validate(); did you mean `function valid`",
        ),
        (
            &format!("local function adjust() end\n{wins}"),
            "line 3: nothing calls adjust()",
        ),
        (
            "function moves(heap) if heap > 9 then leave() end return { heap - 1 } end",
            "must call leave(...)",
        ),
        (
            "function moves(pile) return pile - 1 end",
            "line 3: moves() lists no move",
        ),
        (
            "function moves(pile) leave({ 0, 0 }) end",
            "as in leave(a, b)",
        ),
        ("function wins() return n ? 1 : 0 end", "`c and x or y`"),
        ("function wins() return n != 1 end", "`~=`"),
        ("function wins() return n > 1 && n < 4 end", "`and`"),
        ("function wins() return n > 1 || n < 4 end", "`or`"),
        (
            "function wins() return math.random() end",
            "follows the seed",
        ),
        ("function wins() return random(1, 2) end", "only adjust()"),
        (
            "function wins() return ('ab'):find('a.') end",
            "no patterns",
        ),
        (
            "function wins()\nreturn n ~= N end",
            "line 4: unknown name `N`; the given names are n, a",
        ),
        (
            "local size = n function wins() return size == 1 end",
            "line 3: the field `n` has no value before a case",
        ),
        (
            "function wins() table.insert(a, 1, 2, 3) end",
            "takes a list, and then",
        ),
        ("function wins() io.write(n) end", "reaches no file"),
    ] {
        let error = run(script, "1 1").unwrap_err();
        assert!(error.contains(advice), "{script}: {error}");
    }
    let helper = "local function values() return 1 end\nfunction wins() return values() > 0 end";
    assert_eq!(run(helper, "1 1").unwrap(), "Yes\n");
}

#[test]
fn a_game_whose_piles_have_no_values_neither_gives_nor_takes_them() {
    for game in ["misere-nim", "staircase", "stones"] {
        let problem = |script: &str| {
            crate::Problem::from_toml(&format!("game = '{game}'\nscript = '{script}'"))
        };
        let error = problem("function value(heap) return heap end").unwrap_err();
        assert!(error.to_string().contains("does not add up"), "{error}");
        let solver = Solver::new(problem("function answer() return grundy(5) end").unwrap());
        let error = solver.solve(&b"1 1"[..], Vec::new(), drop).unwrap_err();
        assert!(error.to_string().contains("no value of its own"), "{error}");
    }
}

#[test]
fn what_a_function_changes_in_the_fields_is_seen_by_nothing_else() {
    let script = "function piles() local own = { a[1] } a[2], n = 0, 0 return own end
                  function value(heap) return heap ~ a[2] ~ n end";
    assert_eq!(run(script, "2 1 3\n2 1 4\n").unwrap(), "No\nYes\n");
}

#[test]
fn a_rule_goes_on_seeing_what_it_has_changed_in_the_fields() {
    let keys = "input = 'n k; a[k]'\npiles = 'n'\nreport = 'value'";
    let moves = "for _, take in ipairs(a) do if take > h then break end leave(h - take) end";
    for change in ["table.sort(a)", "sort(a)", "a = { 1, 5 }"] {
        let script = format!(
            "local function sort(list) table.sort(list) end
            function moves(h) if h == 0 then {change} end {moves} end"
        );
        let input = "2 2 5 1\n3 2 5 1\n6 2 5 1\n7 2 5 1\n";
        let values = run_with(keys, 1, &script, input).unwrap();
        assert_eq!(values, "0\n1\n0\n1\n", "{change}");
    }
}

#[test]
fn a_value_that_changes_its_list_changes_only_its_own_copy() {
    let keys = "input = 'n; a[n]'\nheap = 'a'\nreport = 'value'";
    for start in ["", "pairs(list)"] {
        let script = format!(
            "function value(list) {start}
              if #list == 0 then return 0 end
              return table.remove(list) + grundy(list) + #list
            end"
        );
        let values = run_with(keys, 1, &script, "3 1 2 3\n2 1 2\n1 1\n0\n").unwrap();
        assert_eq!(values, "9\n4\n1\n0\n", "{start}");
    }
}

#[test]
fn values_are_remembered_within_a_call_that_lua_runs_again() {
    let script = "function value(h)
          if h < 2 then return m end
          local list = { grundy(0) }
          if h == 60 then list[-1] = 1 end
          return (grundy(h - 1) + grundy(h - 2)) % 1000
        end";
    let keys = "input = 'n m'\npiles = 'n'\nreport = 'value'";
    assert_eq!(run_with(keys, 1, script, "60 1\n").unwrap(), "961\n");
}

#[test]
fn a_table_is_kept_for_each_value_of_the_fields_that_it_read() {
    let script = "local builds = 0
        function moves(heap)
            if heap == 0 then builds = builds + 1 end
            for k = 1, math.min(n, heap) do leave(heap - k) end
        end
        function answer() return grundy(a[1]) .. '/' .. builds end";
    assert_eq!(
        run_with(
            "input = 'n; a[n]'\npure = true",
            1,
            script,
            "1 5\n1 4\n2 5 0\n1 6\n2 4 0\n"
        )
        .unwrap(),
        "1/1\n0/1\n2/2\n0/2\n1/2\n"
    );
}

#[test]
fn a_table_does_not_go_on_from_what_moves_has_set_up_for_another() {
    let script = "local most
        function moves(h) if h == 0 then most = m end for k = 1, math.min(h, most) do leave(h - k) end end";
    let keys = "input = 'n m'\npiles = 'n'\nreport = 'value'";
    assert_eq!(
        run_with(keys, 1, script, "2 2\n2 3\n9 2\n").unwrap(),
        "2\n2\n0\n"
    );
}

#[test]
fn values_are_not_kept_past_a_change_of_what_they_read() {
    let moves = "function moves(h) for k = 1, math.min(h, MOST) do leave(h - k) end end";
    let value = "function value(h) return h % (MOST + 1) end";
    for (start, most, set) in [
        ("local most", "most", "most = m"),
        ("", "most", "most = m"),
        ("", "math.most", "math.most = m"),
        ("", "most", "_G['mo' .. 'st'] = m"),
        ("local box = {}", "box[1]", "box[1] = m"),
        (
            "local box = { {} }",
            "box[1][1]",
            "for _, row in ipairs(box) do row[1] = m end",
        ),
        (
            "local box = {} local alias = box",
            "box[1]",
            "table.insert(alias, 1, m)",
        ),
        (
            "local box = {} local function put(t) t[1] = m end",
            "box[1]",
            "put(box)",
        ),
        (
            "local box = {} local function get() return box end",
            "box[1]",
            "get()[1] = m",
        ),
        ("local box = {}", "box[1]", "local t = { box } t[1][1] = m"),
        (
            "local box = {}",
            "box[1]",
            "local t = box; (function() t[1] = m end)()",
        ),
        (
            "local get",
            "get()",
            "local own = m get = function() return own end",
        ),
    ] {
        for rule in [moves, value] {
            for keys in ["", "pure = true", "heap = 'h'"] {
                let keys = format!("input = 'n m'\n{keys}");
                let rule = rule.replace("MOST", most);
                let run = |caller: &str| {
                    let script = format!("{start}\n{rule}\n{}", caller.replace("SET", set));
                    run_with(&keys, 1, &script, "9 2\n9 3\n9 2\n").expect(&script)
                };
                assert_eq!(
                    run("function piles() SET return { n } end"),
                    "No\nYes\nNo\n",
                    "{set}"
                );
                let in_a_loop = "function answer() local all = '' for own = 2, 4 do m = own SET all = all .. grundy(n) end return all end";
                assert_eq!(run(in_a_loop), "014\n".repeat(3), "{set}");
            }
        }
    }
}

#[test]
fn values_are_kept_within_a_case_that_has_set_what_they_read() {
    let script = "local most, builds = 0, 0
        function moves(h) builds = builds + 1 for k = 1, math.min(h, most) do leave(h - k) end end
        function answer() most = m for i = 1, 5 do grundy(n) end return builds end";
    assert_eq!(
        run_with("input = 'n m'", 1, script, "9 2\n9 3\n").unwrap(),
        "10\n20\n"
    );
}

fn load(script: &str) -> super::Script {
    let problem = crate::Problem::from_toml(&format!("script = '''\n{script}'''"));
    problem.unwrap().script.unwrap()
}

#[test]
fn a_script_that_changes_nothing_outside_itself_is_pure() {
    for (body, is_pure) in [
        ("local t = {} t[1] = C[1] table.sort(t)", true),
        ("n = n - 1 a[1] = C[2] table.sort(a)", true),
        (
            "local t = {} for i, x in ipairs(C) do t[i] = same(x) end same(t)[1] = 5",
            true,
        ),
        (
            "local seen, root = {}, math.sqrt(n) local function mark(x) seen[x] = root end mark(1)",
            true,
        ),
        ("total = n", false),
        ("C[1] = n", false),
        ("same(C)[1] = n", false),
        ("table.sort(C)", false),
        ("table.move(a, 1, 1, 1, C)", false),
        ("local sort = table.sort sort(assert(C))", false),
        ("for _, t in pairs({ C }) do t[1] = n end", false),
        ("print(n)", false),
    ] {
        let script = format!(
            "local C = {{ 2, 1 }} local function same(x) return x end function wins() {body} return true end"
        );
        assert_eq!(load(&script).source.is_pure, is_pure, "{body}");
    }
}

#[test]
fn what_keeps_a_function_in_lua_is_named_with_its_line() {
    let script = "local cache = {}
        function wins() return n > 1 end
        function value(heap)
          cache[heap] = 1 return 1 end
        function valid()
          for _ in pairs(a) do end return true end";
    assert_eq!(
        load(script).describe_functions(),
        [
            "wins() is compiled",
            "value() runs in Lua: <problem>:5: it uses `cache`, which a function may change",
            "valid() runs in Lua: <problem>:7: it uses pairs()",
        ]
    );
}

#[test]
fn a_power_of_two_variables_gets_a_warning() {
    let warning = |body| {
        load(&format!(
            "function wins() local x = 0\n{body} return x > 0 end"
        ))
        .warning
    };
    assert!(
        warning("x = x ^ a[1]")
            .unwrap()
            .starts_with("on line 3, `^` is a power")
    );
    assert!(warning("local y = 0 x = y ^ x").is_some());
    assert_eq!(warning("x = 2 ^ n + x ^ 2 + 10 ^ a[1]"), None);
}

#[test]
fn a_script_keeps_its_own_function_named_grundy() {
    let script =
        "function grundy(heap) return heap % 2 end function wins() return grundy(a[1]) > 0 end";
    assert_eq!(run(script, "1 4\n").unwrap(), "No\n");
}

#[test]
fn a_plain_find_acts_as_luas_own() {
    let body = "local s, all = 'a.XX.XX', {}
        for _, start in ipairs({ -99, -3, 0, 4, 7, 8, 9 }) do
          all[#all + 1] = tostring(s:find('XX', start)) .. tostring(s:find('', start, true))
        end
        return table.concat(all, ' ') .. select(2, s:find('.X', 1, true))";
    assert_eq!(answer(body).unwrap(), "31 65 31 64 nil7 nil8 nilnil3\n");
}

#[test]
fn what_is_copied_out_of_lua_counts_against_its_cap() {
    let many = "local s, t = ('x'):rep(1e5), {} for i = 1, 5000 do t[i] = s end";
    for (keys, script) in [
        ("", format!("function moves() end function piles() {many} return t end")),
        ("", format!("function moves() {many} leave(table.unpack(t)) end")),
        ("report = 'count'", "function value(s) return 1 end function moves(s) for i = 1, #s do leave(s:sub(1, i), s:sub(i)) end end".into()),
    ] {
        let keys = format!("input = 's'\nheap = 's'\nlimits.s.letters = 'x'\n{keys}");
        let error = run_with(&keys, 1, &script, &("x".repeat(10_000) + "\n")).unwrap_err();
        assert!(error.contains("needs more than 8388608 bytes"), "{error}");
    }
}

#[test]
fn garbage_does_not_count_against_the_cap() {
    for call in [
        "table.concat(parts)",
        "part:rep(4)",
        "big:upper()",
        "('%s%s'):format(big, part)",
    ] {
        let body = format!(
            "local held, part = {{}}, ('x'):rep(2e5) local parts, big = {{ part, part, part }}, part:rep(3)
            for i = 1, 22 do held[i] = part .. i end
            for i in pairs(held) do for j = 1, i do local junk = part .. j end local text = {call} end
            return #held"
        );
        assert_eq!(answer(&body).unwrap(), "22\n", "{call}");
    }
}

#[test]
fn different_moves_have_different_texts() {
    let script = "function moves(a) if #a == 3 and a[1] == 1 then leave(LEFT) end end";
    for (left, text) in [
        ("{ 1 }, { 2, 3 }", "[1] [2 3]"),
        ("{ 1, 2 }, { 3 }", "[1 2] [3]"),
        ("{ 1, 2 }", "1 2"),
        ("{}", "[]"),
        ("'', 'a b', 'ab'", r#""" "a\x20b" ab"#),
    ] {
        let keys = "input = 'n a[n]'\nheap = 'a'\nreport = 'move'";
        let script = script.replace("LEFT", left);
        assert_eq!(
            run_with(keys, 1, &script, "3 1 2 3\n").unwrap(),
            format!("0 {text}\n")
        );
    }
}

#[test]
fn kept_tables_leave_the_script_its_memory() {
    let script = "function moves(heap) if heap == a[1] then leave() end end
        function answer() return grundy(5000) + grundy(a[1]) end";
    let input: String = (0..300).map(|case| format!("1 {}\n", case % 200)).collect();
    assert_eq!(run(script, &input).unwrap(), "1\n".repeat(300));
}

#[test]
fn a_script_outlasts_its_input_only_if_that_is_asked_for() {
    let text = "script = 'local calls = 0 function answer() calls = calls + 1 return calls end'";
    let twice = |solver: Solver| {
        let mut answers = Vec::new();
        for _ in 0..2 {
            solver.solve(&b"1 1"[..], &mut answers, drop).unwrap();
        }
        answers
    };
    let solver = || Solver::new(crate::Problem::from_toml(text).unwrap());
    assert_eq!(twice(solver()), b"1\n1\n");
    assert_eq!(twice(solver().reusing_scripts()), b"1\n2\n");
}

#[test]
fn the_library_that_was_written_again_acts_as_luas_own() {
    let body = "local t = { 3, 1, 2 }
        table.insert(t, 5) table.insert(t, 2, 4) local first = table.remove(t, 1)
        table.move(t, 1, 3, 2) table.sort(t, function(x, y) return x > y end)
        return first .. table.concat(t) .. table.remove(t) .. #t";
    assert_eq!(answer(body).unwrap(), "3442113\n");
}

#[test]
fn sorting_is_stable() {
    let body = "local t = { 2, 1, 1.0, 0, 1, 0.0 } table.sort(t) return table.concat(t, ' ')";
    assert_eq!(answer(body).unwrap(), "0 0.0 1 1.0 1 2\n");
}

#[test]
fn a_pure_script_gives_the_same_answers_and_errors_on_any_threads() {
    let cases =
        |count: u64| (0..count).map(|case| format!("{} {}\n", case * 7 % 101, 1 + case % 5));
    let good: String = cases(3000).collect();
    let bad = format!("{}200 1\n{good}201 1\n", cases(1234).collect::<String>());
    for script in [
        "function wins() assert(n < 200, n) return n % (m + 1) > 0 end",
        "function answer() assert(n < 200, n) return n * m end",
        "function piles() assert(n < 200, n) return { n, m, 3 } end",
        "function value(heap) assert(heap < 200, heap) return heap % 3 end",
        "function moves(heap) assert(heap < 200, heap) for k = 1, math.min(m, heap) do leave(heap - k) end end",
    ] {
        let run = |is_pure: bool, threads, input| {
            let piles = if script.contains("heap") {
                "piles = 'n'"
            } else {
                ""
            };
            run_with(
                &format!("input = 'n m'\n{piles}\npure = {is_pure}"),
                threads,
                script,
                input,
            )
        };
        let answers = run(false, 1, &good).unwrap();
        let error = run(false, 1, &bad).unwrap_err();
        assert!(error.starts_with("1235:1: case 1235: "), "{error}");
        for threads in [1, 4] {
            assert_eq!(run(true, threads, &good).unwrap(), answers, "{script}");
            assert_eq!(run(true, threads, &bad).unwrap_err(), error, "{script}");
        }
    }
}

#[test]
fn lua_gives_each_of_many_cases_its_own_steps_and_its_own_error() {
    let input = "1 1\n".repeat(100) + "2 1\n1 1\n";
    for (script, reason) in [
        (
            "function wins() for i = 1, 1e5 do last = i end return n == 1 or 5 end",
            "not the number 5",
        ),
        (
            "function wins() last = n return assert(n == 1, 'odd') end",
            "p.toml:3: odd",
        ),
    ] {
        let error = run_with("input = 'n m'", 1, script, &input).unwrap_err();
        assert!(
            error.contains("case 101: ") && error.contains(reason),
            "{error}"
        );
    }
    let value = "function value(heap) last = heap return 8 - heap end";
    assert_eq!(run(value, "4 1 2 3 5\n3 5 6 7\n").unwrap(), "Yes\nNo\n");
    assert!(
        run(value, "4 1 2 9 4")
            .unwrap_err()
            .contains("not the number -1")
    );
}

#[test]
fn only_a_pure_script_has_its_results_remembered() {
    let script = "local calls = 0 function answer() calls = calls + 1 return calls end";
    let answers = |keys| run_with(keys, 1, script, "1 5\n1 6\n1 5\n").unwrap();
    assert_eq!(answers("pure = true"), "1\n2\n1\n");
    assert_eq!(answers(""), "1\n2\n3\n");
}

#[test]
fn a_condition_gets_as_far_on_its_steps_as_it_did_when_released() {
    let mut file = ProblemFile::default();
    file.keys.game = crate::problem::file::key("take:n % k == 0 and k < n".into());
    let caps = Caps {
        steps: 10_000_000,
        ..Caps::default()
    };
    let solver = Solver::new(file.build(caps).unwrap());
    assert!(solver.first_player_wins(&[1342]).unwrap());
}

#[test]
fn beside_wins_the_piles_give_the_other_reports_unless_they_disagree() {
    let script = "function piles() return { n - 1 } end function wins() return n > 1 and n < 9 end";
    let moves = |input| run_with("input = 'n'\nreport = 'move'", 1, script, input);
    assert_eq!(moves("1\n5\n").unwrap(), "-1\n0 0\n");
    assert!(moves("9\n").unwrap_err().contains("wins() disagrees"));
}
