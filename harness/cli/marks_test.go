package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// Commit 523cebb wrote the folder. It marked the random split and the EERs, but not the split by take.
func TestAFolderOfFormatTwoIsAuditedAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS("testdata/format2-marks")))
	wantOutput(t, dir, "report old --out new", "Optimistic")
	metrics := contents(filepath.Join(dir, "new"))["metrics.csv"]
	for _, row := range []string{
		"honest,accuracy,.*,false,false,", "honest,eer,.*,false,true,.*learnt from the users who are its impostors",
		"takes,accuracy,.*,false,true,takes of one session", "random,accuracy,.*,false,true,takes of one session",
	} {
		if !regexp.MustCompile(row).MatchString(metrics) {
			t.Errorf("no row is like %s in\n%s", row, metrics)
		}
	}
}
