//! The tree of a `.puz` file, as it was written. Every node keeps its span.

use crate::diagnostic::Span;

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub enum Item {
    Param { name: Name, domain: Domain, default: Expr },
    Input { keyword: Span, cases: Cases, fields: Vec<Field> },
    Test(Test),
    Statement(Stmt),
}

#[derive(Debug)]
pub enum Cases {
    One,
    Counted,
    UntilEof,
    Until(Expr),
}

/// A field of the input. A stand-alone `like` has no name.
#[derive(Debug)]
pub struct Field {
    pub name: Option<Name>,
    pub domain: Domain,
}

#[derive(Debug)]
pub struct Test {
    pub name: Name,
    pub settings: Vec<(Name, Expr)>,
    pub input: String,
    pub output: Name,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Let { mutable: bool, pattern: Pattern, domain: Option<Domain>, value: Expr },
    Assign { target: Expr, operator: Option<Operator>, value: Expr },
    Function(Function),
    Space(Space),
    Print(Vec<Expr>),
    For { pattern: Pattern, collection: Expr, body: Block },
    While { condition: Expr, body: Block },
    Break,
    Continue,
    Return(Expr),
    Require(Expr),
    Expr(Expr),
}

#[derive(Debug)]
pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

/// `fn f(a) = e` has a body of the single statement `e`.
#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub inputs: Vec<Pattern>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Space {
    pub name: Name,
    pub inputs: Vec<Pattern>,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum MemberKind {
    Let {
        pattern: Pattern,
        domain: Option<Domain>,
        value: Expr,
    },
    State {
        name: Name,
        domain: Option<Domain>,
        any: bool,
        start: Expr,
    },
    Move(Move),
    Goal {
        test: Expr,
        pays: Option<Expr>,
    },
    Deadline(Expr),
    Show(Expr),
    Turn(Expr),
    AtLeast(Expr),
    AtMost(Expr),
    Dead(Expr),
    Same(Expr),
    /// Each variable, and whether high is better.
    Better(Vec<(Name, bool)>),
}

#[derive(Debug)]
pub struct Move {
    pub name: Name,
    pub choices: Vec<Clause>,
    pub label: Option<Expr>,
    pub body: Block,
}

/// A step of a comprehension, or of a move's parameters.
#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Debug)]
pub struct Domain {
    pub kind: DomainKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum DomainKind {
    /// A collection, or a word such as `int` or `line`.
    Expr(Expr),
    Set(Box<Domain>),
    List {
        length: Option<Expr>,
        element: Box<Domain>,
        separator: Option<String>,
    },
    Grid {
        sizes: Vec<Expr>,
        element: Box<Domain>,
    },
    Perm(Expr),
    Lines(Box<Domain>),
    Many(Box<Domain>),
    Like(Vec<Piece<(Name, Domain)>>),
    Tuple(Vec<Domain>),
    Record(Vec<(Name, Domain)>),
    Optional(Box<Domain>),
}

/// A part of a string or of a `like` pattern.
#[derive(Debug)]
pub enum Piece<Hole> {
    Text(String, Span),
    Hole(Hole),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// Wide enough for the magnitude of the least int.
    Int(u64),
    Float(f64),
    Char(char),
    Bool(bool),
    None,
    String(Vec<Piece<Expr>>),
    Name(String),
    Bracketed(Box<Expr>),
    Tuple(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    /// In a map comprehension, `element` is the pair of key and value.
    Comprehension {
        into: Gather,
        element: Box<Expr>,
        clauses: Vec<Clause>,
    },
    Prefix(Prefix, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Operator, Expr)>),
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    /// `a.f(b)` is a call of `f` with `a` first. `optional` marks `a?.f(b)`.
    Call {
        function: Name,
        arguments: Vec<Expr>,
        named: Vec<(Name, Expr)>,
        optional: bool,
    },
    Index(Box<Expr>, Box<Expr>),
    Select {
        from: Box<Expr>,
        field: Name,
        optional: bool,
    },
    Unwrap(Box<Expr>),
    If {
        pattern: Option<Pattern>,
        condition: Box<Expr>,
        then: Block,
        otherwise: Option<Block>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gather {
    List,
    Set,
    Map,
    Bare,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Prefix {
    Negate,
    Complement,
    Not,
}

/// A binary operator, as its text.
pub type Operator = &'static str;

impl Pattern {
    /// The names that it binds, `_` included, from left to right.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Pattern::Name(name) => vec![name],
            Pattern::Tuple(parts, _) => parts.iter().flat_map(Pattern::names).collect(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Pattern::Name(name) => name.span,
            Pattern::Tuple(_, span) => *span,
        }
    }
}

impl Expr {
    pub fn unbracketed(&self) -> &Expr {
        match &self.kind {
            ExprKind::Bracketed(inner) => inner.unbracketed(),
            _ => self,
        }
    }
}
