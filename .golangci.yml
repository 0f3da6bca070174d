version: "2"
run:
  build-tags: [browser]
linters:
  default: standard
  enable: [errorlint, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      mode: restricted
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    revive:
      rules:
        - name: context-as-argument
        - name: error-strings
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
  exclusions:
    rules:
      - linters: [lll]
        source: '`key:"' # a struct tag cannot be folded
      - linters: [unparam]
        path: harness/example/ # its methods have the signatures that a plug-in needs
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
