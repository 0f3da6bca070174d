package record

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Server serves a page to those who have its address.
type Server struct {
	Addresses   []string // each with the secret; the first is the likeliest to be reached
	Fingerprint string   // SHA-256 of the certificate; empty without HTTPS

	listener net.Listener
	scheme   string
	hosts    []string
	secret   string
}

// Listen opens a port on loopback or, for lan, on every interface and with HTTPS, without which a phone's
// browser gives no microphone. Port 0 is any free one.
func Listen(port int, lan bool) (*Server, error) {
	host := "127.0.0.1"
	if lan {
		host = "0.0.0.0"
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port", err)
	}
	if !lan {
		return newServer(listener, "http", nil), nil
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return newSecureServer(listener, addresses)
}

func newServer(listener net.Listener, scheme string, hosts []string) *Server {
	s := &Server{listener: listener, scheme: scheme, hosts: append(hosts, "127.0.0.1"), secret: rand.Text()}
	for _, host := range s.hosts {
		address := fmt.Sprintf("%s://%s:%d/%s/", scheme, host, listener.Addr().(*net.TCPAddr).Port, s.secret)
		s.Addresses = append(s.Addresses, address)
	}
	s.hosts = append(s.hosts, "localhost")
	return s
}

// newSecureServer signs a certificate of its own, whose key never leaves the process.
func newSecureServer(listener net.Listener, addresses []net.Addr) (*Server, error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "earmark"}, DNSNames: []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(0, 3, 0),
	}
	var hosts []string
	for _, address := range addresses {
		if network, is := address.(*net.IPNet); is && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			hosts, template.IPAddresses = append(hosts, network.IP.String()), append(template.IPAddresses, network.IP)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	s := newServer(tls.NewListener(listener, config), "https", hosts)
	s.Fingerprint = fmt.Sprintf("%X", sha256.Sum256(certificate))
	return s, nil
}

// Serve answers until the context ends, and then lets a take that has arrived be stored.
func (s *Server) Serve(ctx context.Context, page *Page) error {
	server := &http.Server{
		Handler:           s.guard(http.StripPrefix("/"+s.secret, page.routes())),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute,
		ErrorLog: log.New(io.Discard, "", 0), // each browser breaks off once, at the unknown certificate
	}
	defer context.AfterFunc(ctx, func() {
		page.turn.Lock()
		defer page.turn.Unlock()
		_ = server.Close() // Serve reports the outcome
	})()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard refuses a request without the secret, for another host, as after DNS rebinding, or from another site.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; " +
				"frame-ancestors 'none'",
			"Cache-Control":          "no-store",
			"Referrer-Policy":        "same-origin",
			"X-Content-Type-Options": "nosniff",
			// These two also give the page a fine clock for keys.
			"Cross-Origin-Opener-Policy":   "same-origin",
			"Cross-Origin-Embedder-Policy": "require-corp",
		} {
			w.Header().Set(name, value)
		}
		secret, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		switch {
		case subtle.ConstantTimeCompare([]byte(secret), []byte(s.secret)) != 1,
			!slices.Contains(s.hosts, (&url.URL{Host: r.Host}).Hostname()),
			origin != "" && origin != s.scheme+"://"+r.Host:
			http.Error(w, "Open the whole address that earmark printed at its last start.", http.StatusForbidden)
		case !inside:
			http.Redirect(w, r, "/"+s.secret+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
