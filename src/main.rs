fn main() {
    for f in std::env::args().skip(1) {
        let s = std::fs::read_to_string(&f).unwrap();
        if let Err(es) = puzzle::syntax::parse(&s) {
            for e in es {
                print!("{}", e.render(&f, &s, puzzle::diagnostic::Style::Plain));
            }
        }
    }
}
