// Uses the system as ordinary C programs do, tells what it found, and fails an assertion on its second turn.
#include <assert.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  char *turn = NULL;
  size_t size = 0;
  for (int number = 0; getline(&turn, &size, stdin) > 0; number++) {
    assert(number == 0);
    FILE *file = fopen("data/weights.txt", "r");
    int weight = 0, files = 0;
    fseek(file, -2, SEEK_END);
    fscanf(file, "%d", &weight);
    for (DIR *folder = opendir("data"); readdir(folder);) files++;
    time_t before = time(NULL);
    sleep(100);
    fprintf(stderr, "%d %d %d %s\n", weight, files, (int)(time(NULL) - before), fopen("log", "w") ? "wrote" : "refused");
    puts("draw");
    fflush(stdout);
  }
}
