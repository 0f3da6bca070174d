package source

import (
	"fmt"
	"strings"
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// keyLog has a row for each letter. Each part is the cells of the leading columns, and then the letters.
func keyLog(columns string, parts ...string) string {
	text := columns + "key,down_ms,up_ms\n"
	for _, part := range parts {
		letters := part[strings.LastIndex(part, ",")+1:]
		for i, letter := range letters {
			text += fmt.Sprintf("%s%c,%d,%d\n", strings.TrimSuffix(part, letters), letter, 200*i, 200*i+90)
		}
	}
	return text
}

func TestWhereKeyLogsLie(t *testing.T) {
	const sounds = "path: data, keys: "
	type files map[string]string
	for _, c := range []struct {
		keys  string
		files files
		want  string
	}{
		{"keys: 'logs/{user}/{session}.csv'",
			files{"logs/a/1.csv": keyLog("", "pq"), "logs/a/2.csv": keyLog("", "rs")}, "a/1/1:pq a/2/1:rs"},
		{"keys: logs", files{"logs/a/2/3.csv": keyLog("", "pq")}, "a/2/3:pq"},
		{"keys: logs", files{"logs/a.csv": keyLog("", "pq")}, "error: …does not say who typed…"},
		{"keys: logs", files{
			"logs/1.csv": keyLog("user,hand,room,", "a,left,lab,pq"), "logs/2.csv": keyLog("user,hand,", "b,right,rs"),
		}, "a/1/1:pqmap[hand:left] b/1/1:rsmap[hand:right]"},
		{"keys: logs, columns: {user: who}", files{"logs/1.csv": keyLog("", "pq")}, "error: …no column for the user…"},
		{"path: data", files{"data/keys.csv": keyLog("user,", "a,pq", "b,rs")}, "a/1/1:pq b/1/1:rs"},
		{sounds + "log.csv", files{"log.csv": keyLog("user,", "a,pq")}, "a/1/1:pq b/1/1:; no keys are logged for 1…"},
		{sounds + "log.csv", files{"log.csv": keyLog("", "pq")}, "error: …those of a/1/1.wav or of b/1/1.wav…"},
		{sounds + "logs", files{"logs/a.csv": keyLog("", "pq"), "logs/b.csv": keyLog("", "rs")}, "a/1/1:pq b/1/1:rs"},
		{sounds + "logs", files{"logs/1.csv": keyLog("user,", "b,rs"), "logs/2.csv": keyLog("user,", "a,pq")},
			"a/1/1:pq b/1/1:rs"},
		{sounds + "'{path}.keys'", files{"data/a/1/1.keys": keyLog("", "pq"), "data/b/1/1.keys": keyLog("", "rs")},
			"a/1/1:pq b/1/1:rs"},
	} {
		dir := folderOf(t, "data/a/1/1.wav", "data/b/1/1.wav")
		for name, text := range c.files {
			put(t, dir, name, text)
		}
		expect(t, c.keys, typed(load(t, dir, c.keys)), c.want)
	}
}

// typed words the outcome of a load: the error, or each take's keys and labels, and then any warnings.
func typed(d *dataset.Dataset, err error) string {
	if err != nil {
		return outline(d, err)
	}
	takes := slice.Map(d.Takes, func(t dataset.Take) string {
		keys := strings.Join(slice.Map(t.Keys, func(k dataset.Key) string { return k.Name }), "")
		return strings.TrimSuffix(fmt.Sprintf("%s/%s/%s:%s%v", t.User, t.Session, t.Take, keys, t.Labels), "map[]")
	})
	return strings.Join(append([]string{strings.Join(takes, " ")}, d.Warnings...), "; ")
}
