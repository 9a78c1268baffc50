package mcp

import (
	"context"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/protocol"
)

const (
	// Path is the URL path of the server.
	Path = "/mcp"
	// From this version of the protocol on, a client keeps no session with its server.
	firstStatelessVersion = "2026-07-28"
	clientIdleTimeout     = 24 * time.Hour
)

// ServeListener serves Streamable HTTP to clients that present the token, until ctx ends.
func (s *Server) ServeListener(ctx context.Context, l net.Listener, token string) error {
	server := &http.Server{Handler: s.newHandler(token), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) newHandler(token string) http.Handler {
	same := func(*http.Request) *sdk.Server { return s.sdk }
	stateful := sdk.NewStreamableHTTPHandler(same, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: protocol.MaxMessage, SessionTimeout: clientIdleTimeout})
	stateless := sdk.NewStreamableHTTPHandler(same, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: protocol.MaxMessage, Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch origin := r.Header.Get("Origin"); {
		// A web page can reach loopback, under its own origin or a name that it controls.
		case !isLoopback("http://" + r.Host), origin != "" && !isLoopback(origin):
			http.Error(w, "only local clients are served", http.StatusForbidden)
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case r.URL.Path != Path:
			http.Error(w, "the server is at "+Path, http.StatusNotFound)
		case r.Header.Get("Mcp-Protocol-Version") >= firstStatelessVersion:
			stateless.ServeHTTP(w, r)
		default:
			stateful.ServeHTTP(w, r)
		}
	})
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback())
}
