package record

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/setting"
)

func TestTheNetworkIsServedOverHTTPS(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	// The interfaces are only named, and nothing is sent to them.
	server, err := newSecureServer(listener, []net.Addr{
		&net.IPNet{IP: net.IPv4(127, 0, 0, 1)}, &net.IPNet{IP: net.IPv4(192, 0, 2, 7)},
	})
	if err != nil || len(server.Addresses) != 2 || !strings.HasPrefix(server.Addresses[0], "https://192.0.2.7:") {
		t.Fatalf("got %+v, %v", server, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { _ = server.Serve(ctx, &Page{checker: checker{Procedure: new(experiment.Procedure)}}) }()

	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	for host, want := range map[string]int{"192.0.2.7": 200, "127.0.0.1": 200, "192.0.2.8": 403} {
		request, _ := http.NewRequest("GET", server.Addresses[1], nil)
		request.Host = host
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		certificate := response.TLS.PeerCertificates[0]
		if response.StatusCode != want || certificate.VerifyHostname("192.0.2.7") != nil ||
			fmt.Sprintf("%X", sha256.Sum256(certificate.Raw)) != server.Fingerprint {
			t.Errorf("%s: got %s, and a certificate for %v", host, response.Status, certificate.IPAddresses)
		}
	}
}

func TestOnlyLoopbackIsServedByDefault(t *testing.T) {
	server, err := Listen(0, false)
	if err != nil {
		t.Fatal(err)
	}
	if address := server.listener.Addr().(*net.TCPAddr); server.listener.Close() != nil || !address.IP.IsLoopback() {
		t.Errorf("it listens on %v", address)
	}
}

func TestTheOrderOfConditionsIsBalanced(t *testing.T) {
	for count := 2; count <= 7; count++ {
		inPlace, after := map[[2]int]int{}, map[[2]int]int{}
		for row := range 2 * count {
			order := balanced(count, row)
			for place, condition := range order {
				inPlace[[2]int{place, condition}]++
				if place > 0 {
					after[[2]int{order[place-1], condition}]++
				}
			}
		}
		for a := range count {
			for b := range count {
				if inPlace[[2]int{a, b}] != 2 || a != b && after[[2]int{a, b}] != 2 {
					t.Fatalf("%d conditions: places %v, pairs %v", count, inPlace, after)
				}
			}
		}
	}
}

func FuzzUpload(f *testing.F) {
	f.Add([]byte(`{"rate":48000,"channels":1,"keys":[{"key":"a","down":0,"up":1}]}` + "\nabc<def="))
	f.Add([]byte(`{"rate":44100,"channels":2}` + "\n" + strings.Repeat("abc<def=", 40)))
	procedure := setting.New[experiment.Procedure]()
	probed := checker{Procedure: procedure}
	probed.probe.Rate, probed.probe.Samples = probeRate, synth.White(4800, rand.New(rand.NewPCG(1, 1)))
	typing := checker{Procedure: &experiment.Procedure{Task: experiment.TypingTask}}
	f.Fuzz(func(t *testing.T, body []byte) {
		take, err := parseTake(body)
		if err != nil {
			return
		}
		for _, c := range []checker{probed, typing} {
			if _, err := json.Marshal(c.check(take, false)); err != nil {
				t.Error(err)
			}
		}
	})
}

func BenchmarkCheckOfSkullConductsProbe(b *testing.B) {
	c := checker{Procedure: setting.New[experiment.Procedure]()}
	c.probe.Rate, c.probe.Samples = probeRate, make([]float32, 23*probeRate)
	synth.AddWhite(c.probe.Samples, 0.1, rand.New(rand.NewPCG(1, 1)))
	sound := slices.Concat(make([]float32, probeRate/2), c.probe.Samples, make([]float32, probeRate/2))
	synth.AddWhite(sound, 0.001, rand.New(rand.NewPCG(2, 2)))
	body, _ := binary.Append([]byte(`{"rate":48000,"channels":1}`+"\n"), binary.LittleEndian, sound)
	for b.Loop() {
		if take, err := parseTake(body); err != nil || c.check(take, false).Reason != "" {
			b.Fatal("the take is rejected")
		}
	}
}
