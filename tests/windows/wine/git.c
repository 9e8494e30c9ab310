// Stands in for Git for Windows: it hands each call to git.mjs, through files in C:\bridge.
#include <windows.h>
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

static void put(FILE *file, const wchar_t *text) { fwrite(text, 2, wcslen(text) + 1, file); }

static void copy(FILE *from, FILE *to) {
  for (int c; (c = getc(from)) != EOF;) putc(c, to);
  fclose(from);
  fclose(to);
}

static FILE *part(char *id, char *end, char *mode) {
  char path[99];
  sprintf(path, "C:\\bridge\\%s.%s", id, end);
  return fopen(path, mode);
}

int wmain(int argc, wchar_t **argv, wchar_t **env) {
  char id[40];
  sprintf(id, "%lu-%lu", GetCurrentProcessId(), GetTickCount());
  for (int fd = 0; fd < 3; fd++) _setmode(fd, _O_BINARY);
  FILE *call = part(id, "call", "wb");
  put(call, _wgetcwd(NULL, 0));
  for (; *env; env++) {
    if (!wcsncmp(*env, L"GIT_", 4)) put(call, *env);
  }
  put(call, L"--");
  for (int i = 1; i < argc; i++) put(call, argv[i]);
  fclose(call);
  copy(stdin, part(id, "in", "wb"));
  int(WINAPI * spawn)(char **, int) =
      (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
  int code = spawn((char *[]){NODE, SCRIPT, id, NULL}, 1);
  copy(part(id, "out", "rb"), stdout);
  copy(part(id, "err", "rb"), stderr);
  return code;
}
