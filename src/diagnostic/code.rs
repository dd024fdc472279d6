//! The stable code of each kind of diagnostic. `docs/errors.md` has an entry for every one.

/// How a command ends; the discriminant is its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    PuzzleError = 1,
    Usage = 2,
    BadInput = 3,
    Limit = 4,
    Interrupted = 130,
}

macro_rules! codes {
    ($($status:ident { $($code:ident = $name:literal,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($($code,)*)* }

        impl Code {
            pub const ALL: &[Code] = &[$($(Code::$code,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Code::$code => concat!("puzzle::", $name),)*)* }
            }

            /// Warnings have [`Status::Success`].
            pub fn status(self) -> Status {
                match self { $($(Code::$code => Status::$status,)*)* }
            }
        }
    };
}

codes! {
    Success {
        Unused = "unused",
        FixedState = "fixed_state",
        ConstantGoal = "constant_goal",
        ConstantDeadline = "constant_deadline",
        EdgeScan = "edge_scan",
        DigitGrid = "digit_grid",
        PrintedTuple = "printed_tuple",
        RefusedMove = "refused_move",
    }
    PuzzleError {
        Syntax = "syntax",
        Unclosed = "unclosed",
        ForeignSyntax = "foreign_syntax",
        Encoding = "encoding",
        TooComplex = "too_complex",
        UnknownName = "unknown_name",
        UnknownField = "unknown_field",
        Duplicate = "duplicate",
        TypeMismatch = "type_mismatch",
        Arguments = "arguments",
        Immutable = "immutable",
        Misplaced = "misplaced",
        Recursion = "recursion",
        MissingReturn = "missing_return",
        MissingCost = "missing_cost",
        MissingMember = "missing_member",
        PastGoals = "past_goals",
        Unprintable = "unprintable",
        BadDomain = "bad_domain",
        Overflow = "overflow",
        DivisionByZero = "division_by_zero",
        BadIndex = "bad_index",
        NoValue = "no_value",
        BadValue = "bad_value",
        BadStart = "bad_start",
        Cycle = "cycle",
        BadGame = "bad_game",
        FalseAssumption = "false_assumption",
        TestFailed = "test_failed",
    }
    Usage {
        Usage = "usage",
        BadParameter = "bad_parameter",
        RefusedStrategy = "refused_strategy",
        Io = "io",
        ClosedOutput = "closed_output",
    }
    BadInput {
        BadInput = "bad_input",
        MissingInput = "missing_input",
        LeftOverInput = "left_over_input",
    }
    Limit {
        OutOfMemory = "out_of_memory",
        OutOfTime = "out_of_time",
        TooLarge = "too_large",
    }
    Interrupted {
        Interrupted = "interrupted",
    }
}
