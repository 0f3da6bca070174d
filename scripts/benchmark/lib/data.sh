# shellcheck shell=bash
# Makes the benchmark's data. A folder that an earlier section has made is kept.

# simulated skull|keystroke FOLDER [FLAG...]
simulated() { [ -d "$2" ] || earmark simulate "$@" >/dev/null; }

# noise FOLDER [FLAG...] writes two sessions of coloured noise for each user.
noise() { [ -d "$1" ] || noises -out "$@"; }

# table USERS SESSIONS TAKES WIDTH prints features that lie around a mean of each user's own.
# Each take has the labels posture and kind, and each user the label hand; every fifth take is a replay.
table() {
  awk -v users="$1" -v sessions="$2" -v takes="$3" -v width="$4" 'BEGIN {
    srand(1)
    printf "user,session,take,posture,kind,hand"
    for (i = 1; i <= width; i++) printf ",x%d", i
    print ""
    for (user = 1; user <= users; user++) {
      for (i = 1; i <= width; i++) mean[i] = rand()
      for (session = 1; session <= sessions; session++) for (take = 1; take <= takes; take++) {
        printf "u%d,%d,%d,%s,%s", user, session, take, take % 2 ? "sitting" : "walking", take % 5 ? "honest" : "replay"
        printf ",%s", user % 3 ? "right" : "left"
        for (i = 1; i <= width; i++) printf ",%.4f", mean[i] + rand() + rand() + rand() - rand()
        print ""
      }
    }
  }'
}

# key_log USERS SESSIONS TAKES KEYS phrase|text prints a row for each key. Each user has a pace for each key.
key_log() {
  awk -v users="$1" -v sessions="$2" -v takes="$3" -v keys="$4" -v kind="$5" 'BEGIN {
    srand(1)
    print "user,session,take,key,down_ms,up_ms"
    for (user = 1; user <= users; user++) {
      for (key = 0; key < 26; key++) pace[key] = 1 + rand() / 4
      for (session = 1; session <= sessions; session++) for (take = 1; take <= takes; take++) for (i = 0; i < keys; i++) {
        key = kind == "phrase" ? i : int(26 * rand() * rand())
        now += pace[key] * (100 + 100 * rand())
        printf "u%d,%d,%d,%c,%.0f,%.0f\n", user, session, take, 97 + key, now, now + pace[key] * (50 + 40 * rand())
      }
    }
  }'
}

# encoded FROM TO EXTENSION [FLAG...] copies a folder of WAVs through ffmpeg, which gets the flags.
encoded() {
  local from=$1 to=$2 extension=$3 inputs=() outputs=() count=0 take
  shift 3
  for take in "$from"/*/*/*.wav; do
    take=${take#"$from"/}
    mkdir -p "$to/${take%/*}"
    inputs+=(-i "$from/$take")
    outputs+=(-map "$count" "$@" "$to/${take%.wav}.$extension")
    count=$((count + 1))
  done
  ffmpeg -nostdin -y -loglevel error "${inputs[@]}" "${outputs[@]}"
}
