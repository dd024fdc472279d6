if exists("b:current_syntax")
  finish
endif

syntax keyword puzzleKeyword if else for while break continue return require print let var fn and or not in
syntax keyword puzzleConstant true false none UP DOWN LEFT RIGHT DIRS4 DIRS6 DIRS8 KNIGHT MIN MAX CHANCE
syntax keyword puzzleVariable case cost odds spent
syntax match puzzleFunction /\v<\h\w*\ze\(/
syntax match puzzleNumber /\v<(0x[0-9a-fA-F_]+|0b[01_]+|\d[0-9_]*(\.\d[0-9_]*)?)>/

" These words are keywords only in their place.
syntax match puzzleKeyword /\v(^\s*|[{;]\s*)@40<=(param|space|state|move|goal|deadline|show|turn|test|output)\ze\s+(-\=)@![^ =+*/%&|^<>:]/
syntax match puzzleKeyword /\v(^\s*|\{\s*)@40<=input(\s+(counted|until(\s+eof)?))?>/
syntax match puzzleKeyword /\v<assume\s+(remaining|dead|same|better)>/
syntax match puzzleKeyword /\v<((as|like|sep)\ze\s+["']|(any|pays|low|high)\ze\s+[[:alnum:]_["])/
syntax match puzzleType /\v<(set|list|grid|perm|lines)\ze(\[.*\])?\s+of>/
syntax match puzzleType /\v<(of|many|int|bool|char)>\(@!/

syntax match puzzleComment /#.*/ contains=@Spell
syntax match puzzleChar /\v'(\\.|[^'\\])'/
syntax match puzzleEscape /\\./ contained
syntax region puzzleString start=/"/ end=/"/ end=/$/ contains=puzzleEscape,puzzleHole
syntax region puzzleHole matchgroup=puzzleEscape start=/{/ end=/}/ end=/$/ contained contains=@puzzleInHole
syntax cluster puzzleInHole contains=puzzleKeyword,puzzleConstant,puzzleFunction,puzzleNumber,puzzleType
syntax cluster puzzleInHole add=puzzleChar,puzzleString,puzzleHole
syntax region puzzleRaw start=/"""/ end=/"""/
syntax sync fromstart

highlight default link puzzleKeyword Keyword
highlight default link puzzleConstant Constant
highlight default link puzzleVariable Identifier
highlight default link puzzleFunction Function
highlight default link puzzleNumber Number
highlight default link puzzleType Type
highlight default link puzzleComment Comment
highlight default link puzzleChar Character
highlight default link puzzleEscape Special
highlight default link puzzleString String
highlight default link puzzleRaw String

let b:current_syntax = "puzzle"
