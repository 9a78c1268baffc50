package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/gofrs/flock"
)

// probe is the program that the portable scripts drive, as no real one is on
// every system. Its first argument says what it does.
func probe() {
	switch mode, args := os.Args[1], os.Args[2:]; mode {
	case "count": // LINES CODE
		_, out := openTerminal()
		for i := range must(strconv.Atoi(args[0])) {
			fmt.Fprintf(out, "line %d\n", i+1)
		}
		os.Exit(must(strconv.Atoi(args[1])))
	case "ask":
		in, out := openTerminal()
		fmt.Fprintf(out, "args %q, $GREETING %q\n", args, os.Getenv("GREETING"))
		line, _, _ := bufio.NewReader(in).ReadLine()
		fmt.Fprintf(out, "got %q\n", line)
	case "keys":
		probeKeys()
	case "trap":
		_, out := openTerminal()
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		fmt.Fprintln(out, "trapping")
		fmt.Fprintln(out, "caught", <-interrupts)
	case "orphan": // FILE: leaves a process behind that holds the file's lock
		holder := exec.Command(must(os.Executable()), "hold", args[0])
		held := must(holder.StdoutPipe())
		detachProbe(holder)
		must(0, holder.Start())
		must(held.Read(make([]byte, 1)))
	case "hold":
		lock := flock.New(args[0])
		must(0, lock.Lock())
		fmt.Println("held")
		stop := make(chan os.Signal, 1)
		signal.Notify(stop, syscall.SIGTERM)
		<-stop
		must(0, lock.Close())
	case "lock":
		fmt.Println("free:", must(flock.New(args[0]).TryLock()))
	}
}

// probeKeys shows each read of the terminal.
func probeKeys() {
	in, out := openTerminal()
	must(term.MakeRaw(in.Fd()))
	fmt.Fprint(out, "reads:")
	for buf := make([]byte, 64); ; {
		fmt.Fprintf(out, " %q", buf[:must(in.Read(buf))])
	}
}

// openTerminal opens it by name: Wine 8 gives a pseudoconsole's programs no standard handles.
func openTerminal() (in, out *os.File) {
	if runtime.GOOS != "windows" {
		return os.Stdin, os.Stdout
	}
	return must(os.OpenFile("CONIN$", os.O_RDWR, 0)), must(os.OpenFile("CONOUT$", os.O_RDWR, 0))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
