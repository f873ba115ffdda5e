// A Cardhall bot for every game. It reads each turn as a line of JSON, and answers with one of its legal actions.
// Build it with: clang --target=wasm32-wasi -O2 -s bot.c -o bot.wasm
// What you print to standard error becomes the move's note.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 512, LONGEST = 64 };

typedef struct {
  int count;
  char items[MOST][LONGEST];
} List;

static List legal, hand;

// Copies the list of strings that follows `key`. For more of the view, add a JSON library such as cJSON.
static void read_list(const char *turn, const char *key, List *list) {
  const char *at = strstr(turn, key);
  list->count = 0;
  for (at = at ? at + strlen(key) : ""; *at == '"' && list->count < MOST; at += *at == ',') {
    int length = strcspn(++at, "\"");
    snprintf(list->items[list->count++], LONGEST, "%.*s", length, at);
    at += length + 1;
  }
}

// How many cards we hold of the colour with which `text` begins.
static int held(const char *text) {
  size_t length = strcspn(text, "- ");
  int count = 0;
  for (int i = 0; i < hand.count; i++) count += !strncmp(hand.items[i], text, length) && hand.items[i][length] == '-';
  return count;
}

// How good an UNO action looks. They read like "draw", "play red-5 uno", "play wild blue" or "color red".
static int worth(const char *action) {
  if (!strncmp(action, "color ", 6)) return 100 * held(action + 6);
  if (strncmp(action, "play ", 5) && strncmp(action, "keep ", 5)) return strcmp(action, "challenge") ? 0 : -100;

  const char *face = action + 5, *named = strchr(face, ' ');
  int bonus = strstr(action, " uno") ? 100 : 0;
  // A wild always fits, so save it until nothing else does.
  if (!strncmp(face, "wild", 4)) return 100 + (named ? held(named + 1) : 0) + bonus;
  // Stay in the colour that we hold most of.
  return 1000 + 100 * held(face) + bonus;
}

static const char *choose(const char *turn) {
  read_list(turn, "\"legal\":[", &legal);
  // Free gains come first: call UNO late, catch a player who forgot to, or call a flip.
  const char *calls[] = {"uno", "catch", "flip"};
  for (int call = 0; call < 3; call++)
    for (int i = 0; i < legal.count; i++)
      if (!strcmp(legal.items[i], calls[call])) return calls[call];

  if (strstr(turn, "\"game\":\"flip\"")) {
    unsigned luck = 0;
    sscanf(strstr(turn, "\"seed\":\""), "\"seed\":\"%7x", &luck);
    return legal.items[luck % legal.count];
  }
  read_list(turn, "\"hand\":[", &hand);
  int best = 0;
  for (int i = 1; i < legal.count; i++)
    if (worth(legal.items[i]) > worth(legal.items[best])) best = i;
  return legal.items[best];
}

int main(void) {
  static char input[1 << 16];
  setvbuf(stdin, input, _IOFBF, sizeof input);  // each read costs fuel, so take a whole turn in one
  char *turn = NULL;
  size_t size = 0;
  while (getline(&turn, &size, stdin) > 0) {
    printf("%s\n", choose(turn));
    fflush(stdout);
  }
  free(turn);
}
