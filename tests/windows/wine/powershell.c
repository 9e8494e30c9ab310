// Wine's powershell.exe does nothing. This prints what src/process/system/windows.ts asks of it, or
// refuses, as a locked-down one does, while the file that NO_PROCESS_LIST names exists.
#include <windows.h>
#include <tlhelp32.h>
#include <stdio.h>

int main(void) {
  char *refusal = getenv("NO_PROCESS_LIST");
  if (refusal && GetFileAttributesA(refusal) != INVALID_FILE_ATTRIBUTES) {
    fputs("Get-CimInstance : Access denied\n", stderr);
    return 1;
  }
  char *one = strstr(GetCommandLineA(), "ProcessId=");
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 p = {sizeof p};
  for (BOOL more = Process32First(all, &p); more; more = Process32Next(all, &p)) {
    if (one && atol(one + strlen("ProcessId=")) != p.th32ProcessID) continue;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, p.th32ProcessID);
    FILETIME t[4];
    if (!GetProcessTimes(process, t, t + 1, t + 2, t + 3)) continue;
    ULONGLONG created = (ULONGLONG)t->dwHighDateTime << 32 | t->dwLowDateTime;
    printf("%lu %lu %llu\n", p.th32ProcessID, p.th32ParentProcessID, created);
  }
}
