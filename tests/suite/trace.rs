//! `puzzle trace`, in each of its forms.

use crate::support::{Folder, Outcome};
use serde_json::{Value as Json, json};

const MAZE: &str = r##"
input until eof { rows: 1.., cols: 1.., maze: grid[rows, cols] of "#.S~E" }
let floor = maze.except('#')
space walk {
  state at: floor = maze.find('S')
  state facing: DIRS4 = UP
  state muddy: set of floor = {}
  move step((c, d) in zip("UDLR", DIRS4)) as "{c}" {
    at += d
    facing = d
    if maze[at] == '~' { cost += 2; muddy += at }
  }
  goal maze[at] == 'E'
}
print shortest(walk)!.cost, len(reachable(walk, past_goals: true))
"##;
const TWO_MAZES: &str = "2 3 S~. ##E  1 3 S#E";

const MARKUP: &str = r#"
space s {
  state n: 0..=1 = 0
  move go as "</script><b>\"\\N&amp;/*SCRIPT*/{'a' - 70}" { n += 1 }
  goal n == 1
  show "<i>{n}\n<!--"
}
print shortest(s)!.cost
"#;

const ENDLESS: &str = "
space s {
  state n: 1.. = 1
  move double { n *= 2; require n < 10 ** 15 }
  move add { n += 1 }
  goal n == 5
}
print shortest(s)!.cost
";

fn trace(source: &str, input: &str, flags: &[&str]) -> Outcome {
    Folder::with_source(source).puzzle(&[&["trace", "main.puz"], flags].concat(), input)
}

/// The page, and the data in it.
fn page(source: &str, input: &str, flags: &[&str]) -> (String, Json) {
    let folder = Folder::with_source(source);
    folder.puzzle(&[&["trace", "main.puz", "--html", "out.html"], flags].concat(), input).prints("");
    let page = folder.read("out.html");
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data = serde_json::from_str(data).unwrap();
    (page, data)
}

#[test]
fn positions_are_drawn_on_their_grid_and_directions_are_not() {
    trace(MAZE, TWO_MAZES, &[]).prints(
        "shortest(walk) in case 1, question 1 of 2: cost 5 in 3 moves

start  at = (0, 0), facing = (-1, 0), muddy = {}
       ●~.
       ##E

    1  R  [cost 3, total 3]  at = (0, 1), facing = (0, 1), muddy = {(0, 1)}
       S●.
       ##E

    2  R  [cost 1, total 4]  at = (0, 2)
       S○●
       ##E

    3  D  [cost 1, total 5]  at = (1, 2), facing = (1, 0)
       S○.
       ##●
",
    );
}

#[test]
fn a_wide_grid_is_drawn_round_the_position() {
    let outcome = trace(MAZE, &format!("1 200 {}SE{}", ".".repeat(100), ".".repeat(98)), &[]);
    assert!(outcome.stdout.contains(&format!("\n       {}●E{}\n", ".".repeat(37), ".".repeat(36))), "{outcome:?}");
}

#[test]
fn without_a_grid_the_domain_is_drawn() {
    let source = "space s { state at: (0..2, 0..3) = (1, 2); goal at.0 == 1 pays 4 }\nprint longest(s)!.cost";
    trace(source, "", &[]).prints(
        "longest(s) in case 1: cost 4 in 0 moves, of which the goal pays 4\n\nstart  at = (1, 2)\n       ...\n       ..●\n",
    );
}

#[test]
fn a_question_is_picked_by_number_or_name() {
    for which in ["2", "reachable"] {
        trace(MAZE, "1 2 SE", &["--question", which]).prints("reachable(walk) in case 1, question 2 of 2: 3 states\n");
    }
    trace(MAZE, TWO_MAZES, &["--question", "3"]).fails(2, "it asks 1: shortest(walk), 2: reachable(walk)");
    trace(MAZE, TWO_MAZES, &["--case", "3"]).fails(2, "the input has 2 cases");
    trace("print 1", "", &[]).fails(2, "asks no question");
    trace(MAZE, "1 2 S?", &[]).fails(3, "bad_input");
}

#[test]
fn a_case_that_fails_after_asking_is_still_traced() {
    trace(MAZE, TWO_MAZES, &["--case", "2"]).prints("shortest(walk) in case 2: there is no path\n").says("no_value");
}

#[test]
fn a_question_that_fails_still_has_its_graph() {
    let outcome = trace("space s { state b = true; move flip { b = not b } }\nprint ways(s)", "", &["--dot"]);
    let dot = &outcome.says("puzzle::cycle").stdout;
    assert!(dot.contains("the question fails") && dot.contains("s1 -> s0"), "{dot}");
}

#[test]
fn solutions_shows_its_first_path() {
    let source = "space s { state n: 0..=2 = 0; move up(d in 1..=2) { n += d }; goal n == 2; show \"{n}\" }
        print len(take(solutions(within(s, moves: 1)), 1))";
    trace(source, "", &["--no-pictures"]).prints(
        "solutions(within(s, moves: 1)) in case 1: cost 1 in 1 move\n\nstart  n = 0\n    1  up(2)  [cost 1, total 1]  n = 2\n",
    );
}

#[test]
fn json_keeps_the_structure_of_values() {
    let source = "space s {
          state g = filled((2, 1), 'x')
          state r = (name: \"ab\", flags: {true})
          state m = {1: (2, 3)}
          state o: int? = none
          move set as \"a\\\"b\" { o = 7; cost = -2 }
          goal o != none
        }
        print longest(s)!.cost";
    let state =
        |o: Json| json!({"g": [["x"], ["x"]], "r": {"name": "ab", "flags": [true]}, "m": [[1, [2, 3]]], "o": o});
    let found: Json = serde_json::from_str(&trace(source, "", &["--format", "json"]).stdout).unwrap();
    let moves = json!([{"name": "set", "label": "a\"b", "cost": -2, "total": -2}]);
    let path = json!({"cost": -2, "states": [state(Json::Null), state(json!(7))], "moves": moves, "pictures": null});
    assert_eq!(found["path"], path);
}

#[test]
fn the_page_shades_each_cell_by_its_least_cost() {
    let (_, data) = page(MAZE, "2 4 .S~E ###.", &[]);
    let costs: Vec<&Json> = data["levels"].as_array().unwrap().iter().map(|level| &level["cost"]).collect();
    assert_eq!(costs, ["0", "1", "2", "3", "4"]);
    assert_eq!(data["board"]["ranks"], json!([1, 0, 3, 4, -2, -2, -2, -1]));
    assert_eq!((&data["steps"][1]["pieces"], &data["steps"][1]["toggled"]), (&json!([2]), &json!([2])));
}

#[test]
fn the_page_stacks_the_levels_of_a_grid() {
    let source = "input { g: grid[2, 1, 2] of char }
        space s { state at: g.except('#') = (0, 0, 0); move go(d in DIRS6) { at += d } }
        print len(reachable(s))";
    assert_eq!(page(source, ".# ..", &[]).1["board"]["ranks"], json!([0, -2, -3, -3, 1, 2]));
}

#[test]
fn the_search_of_an_endless_space_is_cut_short() {
    let source = "space s { state n: 0.. = 0; move up { n += 1 }; goal n == 200000 }\nprint ways(s)";
    assert_eq!(page(source, "", &[]).1["summary"], "1 way; only the first 100000 states of the search are shown");
}

#[test]
fn markup_in_labels_stays_text() {
    let (page, data) = page(MARKUP, "", &[]);
    assert_eq!(data["steps"][1]["label"], "</script><b>\"\\N&amp;/*SCRIPT*/␛");
    assert_eq!(data["steps"][1]["picture"], "<i>1\n<!--");
    assert!(["<b>", "<i>", "<!--", "innerHTML"].iter().all(|markup| !page.contains(markup)));

    let dot = trace(MARKUP, "", &["--dot"]).stdout;
    assert!(dot.contains(r#"s0 -> s1 [label="</script><b>\"\\N&amp;amp;/*SCRIPT*/␛", color="#), "{dot}");
    assert!(trace(MARKUP, "", &[]).stdout.contains("/*SCRIPT*/␛  [cost 1"));
}

#[test]
fn the_page_never_replaces_another_kind_of_file() {
    let folder = Folder::with_source(MAZE);
    folder.write("input.txt", TWO_MAZES);
    folder.puzzle(&["trace", "main.puz", "--html", "input.txt"], "").fails(2, "would overwrite input.txt");
    assert_eq!(folder.read("input.txt"), TWO_MAZES);
    folder.puzzle(&["trace", "main.puz", "input.txt", "--html", "no/such.html"], "").fails(2, "cannot write");
}

#[test]
fn the_graph_marks_starts_goals_and_the_solution() {
    let source = "space s { state n: 0..=2 = 0; move up(d in 1..=2) { n += d; cost = d * d }; goal n == 2 }
        print shortest(s)!.cost";
    let dot = trace(source, "", &["--dot"]).stdout.replace(", color=\"#d92d20\", penwidth=2.5", " MARKED");
    let expected = r##"  s0 [label="n = 0\l", style=filled, fillcolor="#fff0aa" MARKED];
  s0 -> s1 [label="up(1)" MARKED];
  s0 -> s2 [label="up(2) [4]"];
  s1 [label="n = 1\l" MARKED];
  s1 -> s2 [label="up(1)" MARKED];
  s2 [label="n = 2\l", peripheries=2 MARKED];
}
"##;
    assert!(dot.starts_with("digraph {\n") && dot.ends_with(expected), "{dot}");
}

#[test]
fn a_large_graph_is_cut_down_or_refused() {
    assert!(trace(ENDLESS, "", &["--dot"]).stdout.contains("dearer states are left out"));
    trace(&ENDLESS.replace("n == 5", "n == 99999"), "", &["--dot"]).fails(4, "at most 500 states");
}

#[test]
fn a_test_can_give_the_input_and_the_parameters() {
    let folder = Folder::with_source(
        r#"
param by: 1.. = 1
input { top: 0.. }
space s { state x: 0..=top = 0; move up { x += by }; goal x == top }
print shortest(s)!.cost
test "slow" { input "6"; output "6" }
test "fast" (by: 3) { input "6"; output "2" }
"#,
    );
    let with_test = |command, test| folder.puzzle(&[command, "main.puz", "--test", test], "best\n");
    assert!(with_test("trace", "fast").stdout.contains("cost 2 in 2 moves"));
    assert!(with_test("trace", "1").stdout.contains("cost 6 in 6 moves"));
    assert!(with_test("play", "2").stdout.contains("finishes in 2 moves"));
    with_test("trace", "0").fails(2, "it has 1: \"slow\", 2: \"fast\"");
    folder.puzzle(&["trace", "main.puz"], "").fails(3, "--test NAME");
    Folder::with_source(MAZE).puzzle(&["trace", "main.puz"], "").fails(2, "--test NAME");
}
