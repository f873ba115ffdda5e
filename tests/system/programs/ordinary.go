// Uses the system as ordinary Go programs do, tells what it found, and panics on its second turn.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"
)

func main() {
	turns := make(chan string, 1)
	go func() {
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			turns <- input.Text()
		}
	}()
	<-turns
	weights, _ := os.ReadFile("data/weights.txt")
	files, _ := os.ReadDir("data")
	before, wrote := time.Now(), "wrote"
	time.Sleep(100 * time.Second)
	if os.WriteFile("log", nil, 0o600) != nil {
		wrote = "refused"
	}
	fmt.Fprintln(os.Stderr, strings.Fields(string(weights))[1], len(files), int(time.Since(before).Seconds()), wrote)
	fmt.Println("draw")
	<-turns
	panic("number == 0")
}
