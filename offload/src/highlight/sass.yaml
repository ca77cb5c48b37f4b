# Every digit arrives as 0. Look-around and \b would leave the fast regex engine.
name: SASS
scope: source.sass
contexts:
  main:
    - match: '//.*'
      scope: comment
    - match: '^(\.L[a-z0_]+):'
      captures: {1: label}
    - match: '^([^ ].*):$'
      captures: {1: symbol}
    - match: '^ *(\.[a-z][a-z0_]*)'
      captures: {1: directive}
    - match: '^  (?:\{ )?(?:(@!?U?P[0T]) )?([A-Z][A-Za-z0_.]*)'
      captures: {1: register, 2: opcode}
    - match: '(U?[RP]0+(?:\.00)?|U?RZ|U?PT|S?B0+|SRZ|SR_[A-Za-z0_.]+|PR|CC)(?:((?:\.[A-Za-z][A-Za-z0_]*)+)|[,|+\] ]|$)'
      captures: {1: register, 2: keyword}
    - match: '(cx?|g?desc)\['
      captures: {1: keyword}
    - match: '\.L[a-z0_]+'
      scope: label
    - match: '[-+]?(?:0[0a-fx.]*(?:[-+]00)?|INF|[QS]NAN)'
      scope: number
    - match: '"(?:[^"\\]|\\.)*"?'
      scope: string
    - include: names
