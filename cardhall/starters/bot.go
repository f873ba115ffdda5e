// A Cardhall bot for every game. It reads each turn as a line of JSON, and answers with one of its legal actions.
// Build it with Go 1.21 or later: GOOS=wasip1 GOARCH=wasm go build -o bot.wasm bot.go
// What you print to standard error becomes the move's note.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Turn has the fields of the message that this bot reads. Add others as you need them.
type Turn struct {
	Game  string
	Seed  string
	Legal []string
	View  struct{ Hand []string }
}

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var turn Turn
		if err := input.Decode(&turn); err != nil {
			panic(err)
		}
		fmt.Println(choose(turn))
	}
}

func choose(turn Turn) string {
	// Free gains come first: call UNO late, catch a player who forgot to, or call a flip.
	for _, call := range []string{"uno", "catch", "flip"} {
		if slices.Contains(turn.Legal, call) {
			return call
		}
	}
	if turn.Game == "flip" {
		luck, _ := strconv.ParseInt(turn.Seed[:7], 16, 32)
		return turn.Legal[int(luck)%len(turn.Legal)]
	}
	return slices.MaxFunc(turn.Legal, func(a, b string) int {
		return worth(a, turn.View.Hand) - worth(b, turn.View.Hand)
	})
}

// How good an UNO action looks. They read like "draw", "play red-5 uno", "play wild blue" or "color red".
func worth(action string, hand []string) int {
	verb, rest, _ := strings.Cut(action, " ")
	face, rest, _ := strings.Cut(rest, " ")
	named, _, _ := strings.Cut(rest, " ")
	bonus := 0
	if strings.HasSuffix(action, " uno") {
		bonus = 100
	}
	switch {
	case verb == "color":
		return 100 * held(face, hand)
	case verb == "challenge":
		return -100
	case verb != "play" && verb != "keep":
		return 0
	case strings.HasPrefix(face, "wild"):
		// A wild always fits, so save it until nothing else does.
		return 100 + held(named, hand) + bonus
	}
	// Stay in the colour that we hold most of.
	color, _, _ := strings.Cut(face, "-")
	return 1000 + 100*held(color, hand) + bonus
}

func held(color string, hand []string) (count int) {
	for _, face := range hand {
		if strings.HasPrefix(face, color+"-") {
			count++
		}
	}
	return count
}
