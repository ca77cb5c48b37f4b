# Preprocessed C++. Every digit arrives as 0. Look-around and \b would leave the fast regex engine.
name: C++
scope: source.cpp
contexts:
  main:
    - match: '//.*'
      scope: comment
    - match: '^(#include[a-z_]*) (<[^>]*>)'
      captures: {1: directive, 2: string}
    - match: '^ *#[a-z_]*'
      scope: directive
    - match: '"(?:[^"\\]|\\.)*"?|''(?:[^''\\]|\\.)*'''
      scope: string
    - match: '\.?0(?:[eEpP][-+]|[0A-Za-z_.''])*'
      scope: number
    - match: '(auto|bool|char|double|float|int|long|short|signed|unsigned|void)(?:[ *&,;:()<>\[]|$)'
      captures: {1: type}
    - match: '(__attribute__|__restrict__|alignas|asm|break|case|catch|class|const|consteval|constexpr|continue|decltype|default|delete|do|else|enum|explicit|extern|false|for|friend|goto|if|inline|namespace|new|noexcept|nullptr|operator|private|protected|public|return|sizeof|static|static_assert|[a-z]+_cast|struct|switch|template|this|throw|true|try|typedef|typename|union|using|virtual|volatile|while)(?:[-+ *&,;:()<>\[{]|$)'
      captures: {1: keyword}
    - match: '[A-Za-z_][A-Za-z0_]*'
