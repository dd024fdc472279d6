//! Talks to `puzzle lsp` as an editor does.

use crate::support::Folder;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Child, ChildStdout};

const URI: &str = "file:///main.puz";

const MAZE: &str = "input { maze: grid of \"#.SE\" }
# The *open* cells.
let floor = maze.except('#')
space walk {
  state at: floor = maze.find('S')
  move step(d in DIRS4) { at += d }
  goal maze[at] == 'E'
}
let path = shortest(walk)!
print \"🙂é {path.end.at}\", len(floor)
";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    text: String,
    _folder: Folder,
}

impl Editor {
    /// The editor, and the diagnostics of the file that it has opened.
    fn open(text: &str) -> (Editor, Value) {
        let folder = Folder::empty();
        let mut server = folder.spawn(&["lsp"]);
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, replies, text: text.into(), _folder: folder };
        assert_eq!(
            editor.ask("initialize", json!({ "capabilities": {} })).unwrap()["capabilities"]["hoverProvider"],
            true
        );
        editor.tell("initialized", json!({}));
        editor.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": URI, "languageId": "puzzle", "version": 1, "text": text } }),
        );
        let diagnostics = editor.diagnostics();
        (editor, diagnostics)
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), params).into());
        let Some(Message::Response(response)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no response")
        };
        response.response_result.map_err(|error| error.message)
    }

    fn diagnostics(&mut self) -> Value {
        let Some(Message::Notification(notice)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no diagnostics")
        };
        notice.params["diagnostics"].clone()
    }

    fn replace(&mut self, text: &str) -> Value {
        self.text = text.into();
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "text": text }] }),
        );
        self.diagnostics()
    }

    /// The position of the `|` in `marked`, which is a piece of the text.
    fn position(&self, marked: &str) -> Value {
        let before = &self.text[..self.text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap()];
        json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
    }

    fn at(&mut self, method: &str, marked: &str, mut params: Value) -> Result<Value, String> {
        params["textDocument"] = json!({ "uri": URI });
        params["position"] = self.position(marked);
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn hover(&mut self, marked: &str) -> String {
        self.at("hover", marked, json!({})).unwrap()["contents"]["value"].as_str().unwrap_or_default().into()
    }

    fn completions(&mut self, marked: &str) -> Vec<String> {
        let items = self.at("completion", marked, json!({})).unwrap();
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    fn edited(&self, edits: &Value) -> String {
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    fn renamed(&mut self, marked: &str, name: &str) -> Result<String, String> {
        self.at("rename", marked, json!({ "newName": name })).map(|edit| self.edited(&edit["changes"][URI]))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

#[test]
fn a_mistake_is_shown_and_mended() {
    let (mut editor, diagnostics) = Editor::open(&MAZE.replace("len(floor)", "len(flor)").replace('\n', "\r\n"));
    let range = json!({ "start": editor.position("(|flor)"), "end": editor.position("(flor|)") });
    assert_eq!(diagnostics[0]["range"], range);
    assert_eq!(diagnostics[0]["code"], "puzzle::unknown_name");
    assert_eq!(diagnostics[0]["message"], "there is no variable `flor`\nhelp: did you mean `floor`?");
    let actions = editor.at("codeAction", "|flor", json!({ "range": range })).unwrap();
    assert_eq!(actions[0]["title"], "Replace `flor` with `floor`");
    let mended = editor.edited(&actions[0]["edit"]["changes"][URI]);
    assert_eq!(editor.replace(&mended), json!([]));
    assert_eq!(editor.replace("let idle = 1")[0]["severity"], 2);
    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.diagnostics(), json!([]));
}

#[test]
fn hover_gives_types_and_documentation() {
    let (mut editor, _) = Editor::open(MAZE);
    assert_eq!(editor.hover("len(fl|oor)"), "```puzzle\nlet floor: set of (int, int)\n```\nThe \\*open\\* cells\\.");
    assert!(editor.hover("end.|at").contains("at: (int, int)"));
    assert!(editor.hover("|except").contains("The positions that do not hold"));
    assert!(editor.hover("short|est").contains("shortest(s) -> path?"));
    assert!(editor.hover("DIRS4|").contains("[UP, DOWN, LEFT, RIGHT]"));
    assert_eq!(editor.hover("go|al"), "");
}

#[test]
fn definitions_and_references_follow_a_state_variable_into_its_record() {
    let (mut editor, _) = Editor::open(MAZE);
    let definition = editor.at("definition", "end.|at", json!({})).unwrap();
    assert_eq!(definition["range"]["start"], editor.position("state |at"));
    let references =
        editor.at("references", "state |at", json!({ "context": { "includeDeclaration": false } })).unwrap();
    assert_eq!(references.as_array().unwrap().len(), 3);
}

#[test]
fn completion_works_in_a_half_written_line() {
    let (mut editor, _) = Editor::open(MAZE);
    editor.replace(&format!("{MAZE}print path.\n"));
    assert_eq!(editor.completions("path.|\n")[..5], ["cost", "start", "end", "states", "moves"]);
    assert_eq!(editor.completions("at += d|")[..2], ["d", "at"]);
    editor.replace(&format!("{MAZE}print (fl\n"));
    let names = editor.completions("(fl|\n");
    assert!(
        ["floor", "sorted", "UP"].iter().all(|name| names.contains(&name.to_string())) && !names.contains(&"d".into())
    );
    assert_eq!(editor.completions("# The |"), [""; 0]);
}

#[test]
fn rename_keeps_the_meaning_or_refuses() {
    let (mut editor, _) = Editor::open(MAZE);
    let expected = MAZE.replace(" at", " là").replace("[at", "[là").replace(".at", ".là");
    assert_eq!(editor.renamed("[|at]", "là"), Ok(expected));
    assert!(editor.renamed("|floor", "if").unwrap_err().contains("error"));
    assert!(editor.renamed("|floor", "a b").unwrap_err().contains("not a name"));
    assert!(editor.renamed("|len", "size").unwrap_err().contains("declares"));
    editor.replace("let a = 1\nlet b = 2\nprint a + b");
    assert!(editor.renamed("|b", "a").unwrap_err().contains("clash"));
}

#[test]
fn formatting_leaves_a_broken_file_alone() {
    let (mut editor, _) = Editor::open("print  \"é\",1+2");
    let edits = editor.at("formatting", "|print", json!({})).unwrap();
    assert_eq!(editor.edited(&edits), "print \"é\", 1 + 2\n");
    editor.replace("print  (1");
    assert_eq!(editor.at("formatting", "|print", json!({})), Ok(json!([])));
}

#[test]
fn a_file_that_nests_too_deep_is_an_ordinary_error() {
    let functions: String = (1..10).map(|i| format!("fn f{i}(x) = f{}(x){}\n", i - 1, " + 1".repeat(900))).collect();
    let (_editor, diagnostics) = Editor::open(&format!("fn f0(x) = x\n{functions}print f9(1)"));
    assert_eq!(diagnostics[0]["code"], "puzzle::too_complex");
}

#[test]
fn bad_requests_are_refused_and_the_server_ends_cleanly() {
    let (mut editor, _) = Editor::open(MAZE);
    assert!(editor.ask("textDocument/unheardOf", json!({})).is_err());
    assert!(editor.ask("textDocument/hover", json!([1])).is_err());
    editor.tell("textDocument/didChange", json!({ "textDocument": 1 }));
    let far = json!({ "textDocument": { "uri": URI }, "position": { "line": 999, "character": 999 } });
    assert_eq!(editor.ask("textDocument/hover", far), Ok(Value::Null));
    assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
