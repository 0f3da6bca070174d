# shellcheck shell=bash disable=SC2154 # the variables are those of benchmark.sh and lib/measure.sh
# Estimates for arm64, which need no such processor. They need gcc, and Debian's qemu-user (7) and llvm-19.

kernel=$checkout/harness/internal/kernel
sed 's/= Paths()\[0\]/= portable/' "$kernel/kernel.go" >portable.go
printf '{"Replace": {"%s": "%s"}}' "$kernel/kernel.go" "$PWD/portable.go" >overlay.json
GOARCH=arm64 go build -C "$checkout" -o "$PWD/neon" ./harness/cmd/earmark
GOARCH=arm64 go build -C "$checkout" -o "$PWD/portable" -overlay "$PWD/overlay.json" ./harness/cmd/earmark
gcc -O2 -shared -fPIC -o count.so "$checkout/scripts/benchmark/lib/count.c"

# counted JOB ARGUMENT... runs earmark on both paths, and prints their millions of instructions.
counted() {
  local job=$1 path counts=()
  shift
  for path in portable neon; do
    cold env GOMAXPROCS=1 qemu-aarch64 -plugin ./count.so "./$path" run "$@" --no-report
    counts+=("$(awk '$1 == "instructions" {printf "%.0f", $2 / 1e6}' "$scratch/errors")")
  done
  row "$job" "${counts[@]}" "$(ratio "${counts[@]}")"
}

simulated keystroke few-typists --users 4
find few-typists -name '*.wav' ! -name '?.wav' -delete
simulated skull two-skulls --users 2

header Job 'Portable, millions of instructions' NEON Ratio
counted "One cell of Figure 4 (4 users, 9 takes a session, 1 x 256)" \
  keystroke --data few-typists --set 'protocol={train: [1, 2, 3]}'
counted "SkullConduct's seven lengths (2 users)" skullconduct --data two-skulls

# The first loop that prefetches is the main one.
llvm-objdump-19 -d --no-show-raw-insn --no-leading-addr \
  --disassemble-symbols=earmark/harness/internal/kernel.densitiesSIMD.abi0 neon |
  awk '/prfm/ && !loops++, /b\.ne/ {if (!/b\.ne/) print}' >loop.s
additions=$(grep -c 'fml[as]' loop.s)

# cycles CORE reads instructions, and prints the cycles of 1,000 rounds.
cycles() { llvm-mca-19 -mtriple=aarch64 -mcpu="$1" -iterations=1000 | awk '/^Total Cycles/ {print $3}'; }

echo
header Core 'Multiply-adds a cycle, in the density kernel' 'With nothing else to do' 'Share, %'
for core in apple-m1 neoverse-v1; do
  own=$(cycles "$core" <loop.s)
  least=$(for ((i = 0; i < additions; i++)); do echo "fmla v$((i % 30)).4s, v30.4s, v31.4s"; done | cycles "$core")
  row "\`$core\`" "$(ratio $((1000 * additions)) "$own")" "$(ratio $((1000 * additions)) "$least")" $((100 * least / own))
done
