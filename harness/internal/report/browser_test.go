package report

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// faults lists what sticks out of the page, and text that sticks out of its figure. Only on
// a phone may a table scroll sideways.
const faults = `(() => {
	const found = [], page = document.documentElement;
	if (page.scrollWidth > page.clientWidth) found.push("the page scrolls sideways");
	if (document.scripts.length) found.push("a name became a script");
	if (!document.querySelector("svg text") || !document.querySelector("td")) found.push("no figure or no table");
	for (const box of document.querySelectorAll(".scroll"))
		if (innerWidth > 600 && box.scrollWidth > box.clientWidth + 1) found.push(box.parentNode.id + " is too wide");
	for (const text of document.querySelectorAll("svg text")) {
		const a = text.getBoundingClientRect(), b = text.ownerSVGElement.getBoundingClientRect();
		if (a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1)
			found.push(text.closest("figure").id + " cuts off " + text.textContent);
	}
	for (const link of document.querySelectorAll("nav a"))
		if (!document.querySelector(link.hash)) found.push(link.hash + " leads nowhere");
	return found;
})()`

func browser(t *testing.T) context.Context {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	// The default options make a new profile, and drop the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(stop)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func TestPageInABrowser(t *testing.T) {
	ctx := browser(t)
	t.Parallel()
	pages := map[string][]byte{"/odd": oddFiles(t)[0].Data, "/grid": files(t, gridRun(), 2)[0].Data}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(pages[r.URL.Path])
	}))
	defer server.Close()

	var mutex sync.Mutex
	var requests, complaints []string
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				requests = append(requests, e.Request.URL)
			}
		case *log.EventEntryAdded:
			complaints = append(complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text)
		}
	}))
	for name := range pages {
		must(chromedp.Do(ctx, chromedp.Navigate(server.URL+name)))
		for _, view := range []struct {
			media string
			width int64
		}{{"screen", 1280}, {"screen", 400}, {"print", 672}} {
			media := emulation.SetEmulatedMediaParams{Media: view.media}
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, media)
			must(err)
			must(chromedp.Do(ctx, chromedp.EmulateViewport(view.width, 800)))
			found, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](faults))
			must(err)
			for _, fault := range found {
				t.Errorf("%s in %s, %d wide: %s", name, view.media, view.width, fault)
			}
		}
	}
	mutex.Lock()
	defer mutex.Unlock()
	if len(requests) != len(pages) || len(complaints) > 0 {
		t.Errorf("want one request for each page and no complaint; got %q and %q", requests, complaints)
	}
}
