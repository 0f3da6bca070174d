// Package store keeps results folders and model files, and opens those of earlier releases.
package store

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"earmark/harness/dataset"
)

// RecordName is the file that describes a results folder.
const RecordName = "run.json"

// Format is the version of the results folder's layout. Format 1 had no kernels, checksums or observations,
// and format 2 no findings of the audit.
const Format = 3

const maxRecordBytes = 256 << 20

// Record is the content of run.json.
type Record struct {
	Format     int               `json:"format"`
	Earmark    string            `json:"earmark"`
	Name       string            `json:"name"`
	Simulated  bool              `json:"simulated"`
	Kernels    []string          `json:"kernels,omitempty"` // that gave the scores
	Experiment json.RawMessage   `json:"experiment,omitempty"`
	Data       []Data            `json:"data"`
	Warnings   []string          `json:"warnings"`
	Files      []string          `json:"files"`
	Checksums  map[string]string `json:"checksums,omitempty"` // of the other files
	Points     []json.RawMessage `json:"points,omitempty"`    // each one's settings in full
}

// ReadRecord reads a run.json of this release or an earlier one.
func ReadRecord(path string) (Record, error) {
	var record Record
	file, err := os.Open(path)
	if err != nil {
		return record, err
	}
	defer func() { _ = file.Close() }()
	err = json.NewDecoder(io.LimitReader(file, maxRecordBytes)).Decode(&record)
	if err != nil || record.Format < 1 || record.Earmark == "" {
		return record, fmt.Errorf("%s is not a record that earmark wrote", path)
	}
	if record.Format > Format {
		return record, fmt.Errorf("%s has format %d, from earmark %s; this one reads up to format %d",
			path, record.Format, record.Earmark, Format)
	}
	return record, nil
}

func (r Record) file() File {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		panic("store: " + err.Error())
	}
	return File{Name: RecordName, Data: append(text, '\n')}
}

// Version is earmark's, as the Go toolchain stamped it from the git tag or commit.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Path == "earmark" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Data describes a dataset.
type Data struct {
	Name      string `json:"name"`
	Digest    string `json:"digest"`
	Credit    string `json:"credit,omitempty"`
	Simulated bool   `json:"simulated"`
	Users     int    `json:"users"`
	Sessions  int    `json:"sessions"`
	Takes     int    `json:"takes"`
	Excluded  int    `json:"excluded"`

	FFmpeg     string `json:"ffmpeg,omitempty"`      // its version, if it decoded any take
	OneSitting bool   `json:"one_sitting,omitempty"` // the sessions are only parts of it

	Collection *dataset.Collection `json:"collection,omitempty"`
}
