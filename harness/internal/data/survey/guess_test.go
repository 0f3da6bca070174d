package survey

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/dataset"
)

// folder makes an empty file of each name.
func folder(t *testing.T, names []string) string {
	dir := filepath.Join(t.TempDir(), "data")
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	return dir
}

func recorded(t *testing.T, names []string) string {
	dir := folder(t, names)
	for _, name := range names {
		record(t, filepath.Join(dir, name), 8000, plain)
	}
	return dir
}

func TestUsersWhoseNamesHoldSeparators(t *testing.T) {
	for _, users := range [][]string{
		{"al", "bo", "cy", "di"}, {"al", "bo", "cy", "eve marie"}, {"al", "bo-jo", "cy_lee", "di van der berg"},
		{"al", "bo lee", "cy roe", "di fox"}, {"al lee", "bo lee", "cy roe", "di fox"},
	} {
		rename := strings.NewReplacer("al", users[0], "bo", users[1], "cy", users[2], "di", users[3])
		for _, layout := range []string{"sessionS/N - take T.flac", "dayS/N_takeT.wav", "dayS/N-T.wav",
			"dayS/N (T).wav", "dayS/N T.wav",
			"dayS/N_take_T.wav", "dayS/NT.wav", "dayS/takeT_N.wav", "N_S_T.wav", "dayS_N_T.wav", "N/N_dayS_T.wav"} {
			s, text := surveyed(t, folder(t, strings.Split(rename.Replace(strings.Join(paths(layout), "\n")), "\n")))
			if !slices.Equal(dataset.Distinct(s.Data.Takes, "user"), users) || s.Data.Warnings != nil ||
				!strings.Contains(text, "24; for each user and session 3\n") {
				t.Errorf("%s of %q: %s gives %q, %q", layout, users, s.Settings.Pattern,
					dataset.Distinct(s.Data.Takes, "user"), s.Data.Warnings)
			}
		}
	}
}

func TestAmbiguousDatesAreGuessedAloud(t *testing.T) {
	for layout, order := range map[string]string{"N/0U.0S.2026/I.wav": "day-first",
		"N/0S-0U-2026/I.wav": "month-first"} {
		holds(t, drafted(t, recorded(t, paths(layout))), "# Check this: dates such as",
			"sessions: {dates: session, date_order: "+order+"}")
	}
}

func TestManifestUnderUnknownNames(t *testing.T) {
	dir := recorded(t, paths("I.wav"))
	for _, c := range []struct{ header, row, columns string }{
		{"Fichier;Participant;Séance;Début;Fin", "I.wav;N;S;0,1;0,4",
			"{session: Séance, path: Fichier, start: Début, end: Fin}"},
		{"file;user;start;end", "I.wav;N;T00;T50", "{time_unit: ms}"},
		{"wav;user;start;end", "I.wav;N;T000;T500", "{time_unit: samples}"},
		{"Datei;Wer;Alter;Größe", "I.wav;N;3U;17U", "{user: Wer, path: Datei}"},
		{"audio;seconds;gender;label;split", "I.wav;0,S;G;U;W", "{user: label}"},
		{"sound;room;colleague;set", "I.wav;G;N;X", "{user: colleague, session: set, path: sound}"},
	} {
		list := filepath.Join(dir, c.header[:5]+".csv")
		must(t, os.WriteFile(list, []byte(c.header+"\n"+strings.Join(paths(c.row), "\n")), 0o666))
		holds(t, drafted(t, list), "manifest: ", "columns: "+c.columns)
	}
}

func TestSessionsAreFoundAmongAGreatManyFiles(t *testing.T) {
	pattern, err := new(Survey).guessPattern(expand("user{1..100}/day{1..2}/{1..250}.wav"))
	if err != nil || pattern != "{user}/{session}/{take}.wav" {
		t.Error(pattern, err)
	}
}

func TestLogsOfEventsAreNoFeatures(t *testing.T) {
	dir := t.TempDir()
	for _, user := range []string{"ann", "bob"} {
		write(t, filepath.Join(dir, user+".csv"), strings.Join(expand("{P,R},m,17001000{10..19}000\n"), ""))
	}
	_, err := Take(t.Context(), Request{Path: dir})
	holds(t, fmt.Sprint(err), "a log of events")
}
