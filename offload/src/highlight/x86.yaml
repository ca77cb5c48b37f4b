# Every digit arrives as 0. Look-around and \b would leave the fast regex engine.
name: x86-64
scope: source.x86
contexts:
  main:
    - match: '#.*'
      scope: comment
    - match: '^(\.L[A-Za-z0_.]+):'
      captures: {1: label}
    - match: '^([^ .].*):$'
      captures: {1: symbol}
    - match: '^ *(\.[a-z][a-z0_]*)'
      captures: {1: directive}
    - match: '^  ([a-z][a-z0]*)'
      captures: {1: opcode}
    - match: '%[a-z][a-z0]*'
      scope: register
    - match: '@[A-Za-z_]+'
      scope: keyword
    - match: '\.L[A-Za-z0_.]+'
      scope: label
    - match: '\$?-?0[0a-fx]*'
      scope: number
    - match: '"(?:[^"\\]|\\.)*"?'
      scope: string
    # A symbol as the base of an address.
    - match: '([A-Za-z_][A-Za-z0_$.]*)\((%[a-z0]+)'
      captures: {1: symbol, 2: register}
    - include: names
