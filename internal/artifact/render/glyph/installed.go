package glyph

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// source is one font in a file. Its character map, and then the rest of it,
// are read only when needed. (The fontscan package does this job, but costs
// every command 0.3 ms at start-up.)
type source struct {
	family  string // normalized
	aspect  font.Aspect
	colored bool
	penalty float64 // for its family, as a fallback

	cmap func() font.Cmap  // nil if unreadable
	face func() *font.Face // nil if unreadable
}

func (s *source) covers(runes []rune) bool {
	cmap := s.cmap()
	return cmap != nil && covers(cmap, runes)
}

// computeDistance scores the font as a substitute for one of the four faces. Lower is better.
func (s *source) computeDistance(face int) float64 {
	weight := font.WeightNormal
	if face&1 != 0 {
		weight = font.WeightBold
	}
	d := s.penalty + math.Abs(float64(s.aspect.Weight-weight)) + 1000*math.Abs(float64(s.aspect.Stretch-font.StretchNormal))
	if (s.aspect.Style == font.StyleItalic) != (face&2 != 0) {
		d += 400
	}
	return d
}

// getFamilyPenalty prefers fonts made for terminals, then plain ones. Colour fonts come last, for
// symbols without an emoji presentation.
func getFamilyPenalty(family string, colored bool) float64 {
	if colored {
		return 100_000
	}
	words := []string{"nerd", "mono", "menlo", "consolas", "sans", "pingfang", "yahei", "gothic", "segoeui", "symbol"}
	rank := slices.IndexFunc(words, func(word string) bool { return strings.Contains(family, word) })
	if rank < 0 {
		rank = len(words)
	}
	return 2000 * float64(rank)
}

func listInstalledFonts() []*source {
	var all []*source
	for _, dir := range listFontDirectories() {
		// The separator makes the walk enter a linked directory. Unreadable files are skipped.
		_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			switch strings.ToLower(filepath.Ext(path)) {
			case ".ttf", ".otf", ".ttc", ".otc":
				sources, _ := describeFontFile(path)
				all = append(all, sources...)
			}
			return nil
		})
	}
	// macOS has a font that maps every character to a placeholder.
	return slices.DeleteFunc(all, func(s *source) bool { return strings.Contains(s.family, "lastresort") })
}

func listFontDirectories() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("LOCALAPPDATA"), `Microsoft\Windows\Fonts`), filepath.Join(os.Getenv("SystemRoot"), "Fonts")}
	case "darwin":
		return []string{home + "/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"}
	}
	dirs := []string{home + "/.fonts", cmp.Or(os.Getenv("XDG_DATA_HOME"), home+"/.local/share") + "/fonts"}
	for _, dir := range filepath.SplitList(os.Getenv("XDG_DATA_DIRS") + ":/usr/local/share:/usr/share") {
		if fonts := filepath.Join(dir, "fonts"); dir != "" && !slices.Contains(dirs, fonts) {
			dirs = append(dirs, fonts)
		}
	}
	return dirs
}

// describeFontFile lists the fonts in a file.
func describeFontFile(path string) ([]*source, error) {
	return withLoaders(path, func(loaders []*opentype.Loader) ([]*source, error) {
		sources := make([]*source, len(loaders))
		for i, loader := range loaders {
			description, _ := font.Describe(loader, nil)
			has := func(table string) bool { return loader.HasTable(opentype.MustNewTag(table)) }
			s := &source{
				family:  font.NormalizeFamily(description.Family),
				aspect:  description.Aspect,
				colored: has("CBDT") || has("sbix") || has("COLR"),
				cmap:    newLazyReader(path, i, readCmap),
				face:    newLazyReader(path, i, readFace),
			}
			s.penalty = getFamilyPenalty(s.family, s.colored)
			sources[i] = s
		}
		return sources, nil
	})
}

// newLazyReader reads from a file's font on first use. A failure gives the zero
// value, and the search goes on to the next font.
func newLazyReader[T any](path string, index int, read func(*opentype.Loader) (T, error)) func() T {
	return sync.OnceValue(func() T {
		value, _ := withLoaders(path, func(loaders []*opentype.Loader) (none T, err error) {
			if index >= len(loaders) {
				return none, fs.ErrNotExist
			}
			return read(loaders[index])
		})
		return value
	})
}

func withLoaders[T any](path string, use func([]*opentype.Loader) (T, error)) (none T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil {
		return none, err
	}
	return use(loaders)
}

func readCmap(loader *opentype.Loader) (font.Cmap, error) {
	raw, err := loader.RawTable(opentype.MustNewTag("cmap"))
	if err != nil {
		return nil, err
	}
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil, err
	}
	cmap, _, err := font.ProcessCmap(table, tables.FPNone)
	return cmap, err
}

func readFace(loader *opentype.Loader) (*font.Face, error) {
	f, err := font.NewFont(loader)
	if err != nil {
		return nil, err
	}
	return font.NewFace(f), nil
}
