//go:build browser

package record_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// driver works a headless browser.
type driver interface {
	navigate(address string) error
	// evaluate returns the text that an expression gives.
	evaluate(expression string) (string, error)
	// key presses or releases a key. Where it can, it gives the event that time, as a keyboard's driver would.
	key(r rune, down bool, at time.Time) error
}

type chromium struct{ ctx context.Context }

func newChromium(t *testing.T, environment []string) chromium {
	program, err := exec.LookPath("chromium")
	must(t, err)
	// The default options make a new profile, and drop the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Env(environment...), chromedp.StartTimeout(patience), chromedp.Flag("mute-audio", false),
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return chromium{ctx}
}

func (c chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c chromium) key(r rune, down bool, at time.Time) error {
	for _, event := range kb.Encode(r) {
		if (event.Type != kb.KeyUp) == down {
			event.Timestamp = input.TimeSinceEpoch(float64(at.UnixMicro()) / 1e6)
			if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event); err != nil {
				return err
			}
		}
	}
	return nil
}

// firefox speaks Marionette, in which each message is its length, a colon, and JSON.
type firefox struct{ *bufio.ReadWriter }

const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("media.navigator.permission.disabled", true);
user_pref("media.autoplay.default", 0);
user_pref("network.dns.disabled", true);
`

func newFirefox(t *testing.T, environment []string) firefox {
	profile := t.TempDir()
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	program := exec.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
	program.Env = append(os.Environ(), environment...)
	must(t, program.Start())
	t.Cleanup(func() { _, _ = program.Process.Kill(), program.Wait() })
	var port []byte
	for start := time.Now(); len(port) == 0 && time.Since(start) < patience; time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+string(port))
	must(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	f := firefox{bufio.NewReadWriter(bufio.NewReader(connection), bufio.NewWriter(connection))}
	must(t, f.receive(new(struct{}))) // its greeting
	_, err = f.call("NewSession", fields{})
	must(t, err)
	return f
}

func (f firefox) receive(message any) error {
	var length int
	if _, err := fmt.Fscanf(f, "%d:", &length); err != nil {
		return err
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(f, text); err != nil {
		return err
	}
	return json.Unmarshal(text, message)
}

func (f firefox) call(command string, parameters fields) (string, error) {
	request, _ := json.Marshal([]any{0, 0, "WebDriver:" + command, parameters})
	fmt.Fprintf(f, "%d:%s", len(request), request)
	if err := f.Flush(); err != nil {
		return "", err
	}
	var failure, result struct{ Message, Value string }
	if err := f.receive(&[]any{new(int), new(int), &failure, &result}); err != nil || failure.Message == "" {
		return result.Value, err
	}
	return "", fmt.Errorf("%s: %s", command, failure.Message)
}

func (f firefox) navigate(address string) error {
	_, err := f.call("Navigate", fields{"url": address})
	return err
}

func (f firefox) evaluate(expression string) (string, error) {
	return f.call("ExecuteScript", fields{"script": "return (" + expression + ")"})
}

func (f firefox) key(r rune, down bool, _ time.Time) error {
	action := fields{"type": map[bool]string{true: "keyDown", false: "keyUp"}[down], "value": string(r)}
	specials := map[string]string{kb.Tab: "\ue004", kb.Enter: "\ue006", kb.Escape: "\ue00c"}
	if name, special := specials[string(r)]; special {
		action["value"] = name
	}
	keyboard := fields{"type": "key", "id": "keyboard", "actions": []fields{action}}
	_, err := f.call("PerformActions", fields{"actions": []fields{keyboard}})
	return err
}
