package record_test

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyThoseWithTheAddressGetIn(t *testing.T) {
	t.Parallel()
	p, dir, _ := begun(t)
	before := contents(t, dir)
	address, err := url.Parse(p.address)
	must(t, err)
	site := "http://" + address.Host
	if address.Hostname() != "127.0.0.1" || len(address.Path) < 26 {
		t.Errorf("the address is %s", address)
	}
	for _, c := range []struct {
		method, target, host, origin string
		want                         int
	}{
		{"GET", p.address, "", "", 200},
		{"GET", strings.TrimSuffix(p.address, "/"), "", "", 200},
		{"GET", p.address + "state", "localhost:" + address.Port(), "", 200},
		{"GET", p.address + "state", "", site, 200},
		{"GET", site + "/", "", "", 403},
		{"GET", site + "/state", "", "", 403},
		{"GET", p.address[:len(p.address)-2] + "/state", "", "", 403},
		{"GET", p.address + "state", "other.example:" + address.Port(), "", 403},
		{"POST", site + "/withdrawals", "", site, 403},
		{"POST", p.address + "withdrawals", "", "http://other.example", 403},
		{"POST", p.address + "withdrawals", "", "http://127.0.0.1:1", 403},
		{"POST", p.address + "withdrawals", "", "null", 403},
		{"GET", p.address + "withdrawals", "", "", 404},
		{"GET", p.address + "manifest.csv", "", "", 404},
		{"GET", p.address + "p01/1/1.wav", "", "", 404},
		{"GET", p.address + "probe?rate=1000000000", "", "", 400},
	} {
		request, err := http.NewRequest(c.method, c.target, strings.NewReader(`{"user": "p01"}`))
		must(t, err)
		if c.method == "GET" {
			request.Body, request.ContentLength = nil, 0
		}
		if c.host != "" {
			request.Host = c.host
		}
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		policy := response.Header.Get("Content-Security-Policy")
		if response.StatusCode != c.want || !strings.Contains(policy, "default-src 'self'") {
			t.Errorf("%+v: got %s", c, response.Status)
		}
	}
	if again := serve(t, recording(dir, shortProbe)...); strings.HasSuffix(again.address, address.Path) {
		t.Error("the secret is used twice")
	}
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the folder has changed")
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	t.Parallel()
	p, dir, probe := begun(t)
	before, sound := contents(t, filepath.Dir(dir)), heard(probe, ear(1), 1)
	due := func() fields { return at("p01", 1, 2) }
	for name, c := range map[string]struct {
		path string
		body []byte
		want int
	}{
		"a path for a user":   {"takes", upload(at("../p01", 1, 2), sound), 404},
		"a path for a take":   {"takes", upload(due().with("take", "../2"), sound), 400},
		"a path to withdraw":  {"withdrawals", upload(fields{"user": ".."}, nil), 404},
		"nobody to withdraw":  {"withdrawals", upload(nil, nil), 404},
		"a take that is done": {"takes", upload(at("p01", 1, 1), sound), 409},
		"a later take":        {"takes", upload(at("p01", 2, 1), sound), 409},
		"too much":            {"takes", upload(due(), make([]float32, 3_000_000)), 413},
		"no samples":          {"takes", upload(due(), nil), 400},
		"half a sample":       {"takes", append(upload(due(), sound), 0, 0), 400},
		"no number":           {"takes", upload(due(), []float32{float32(math.NaN())}), 400},
		"no rate":             {"takes", upload(due().with("rate", 0), sound), 400},
		"no consent":          {"participants", upload(nil, nil), 400},
		"a name for an age":   {"participants", []byte(`{"agreed": true, "answers": {"age": "Ann"}}`), 400},
	} {
		if a, err := p.try("POST", c.path, c.body); err != nil || a.Status != c.want || a.Error == "" {
			t.Errorf("%s: got %+v, %v", name, a, err)
		}
	}
	if !maps.Equal(before, contents(t, filepath.Dir(dir))) {
		t.Error("files have changed")
	}
}
