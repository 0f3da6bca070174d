// Earmark evaluates acoustic biometrics. See "earmark --help".
package main

import "earmark/harness/cli"

func main() { cli.Main() }
