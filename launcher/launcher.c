// Terraform can start only an .exe on Windows. This one runs the launch.cjs beside it in Node, which inherits
// its handles and environment, and gives Node's exit code. Lock files hold its digest, so it must not change.
#include <windows.h>
#include <tlhelp32.h>

enum { LONGEST = 32768 };
static WCHAR path[LONGEST], node[LONGEST], script[LONGEST], line[2 * LONGEST + 32];

// Terraform shows the first line of stdout when that is no handshake.
static void fail(const char *message) {
  DWORD written;
  WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), message, lstrlenA(message), &written, NULL);
  ExitProcess(1);
}

// Terraform follows Ctrl-C with a request to stop, which Node must be there to answer.
static BOOL WINAPI ignore(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

// Node watches it, to wind down when Terraform is gone.
static void export_parent(void) {
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  static PROCESSENTRY32W entry = {.dwSize = sizeof entry};
  for (BOOL more = Process32FirstW(all, &entry); more; more = Process32NextW(all, &entry)) {
    if (entry.th32ProcessID != GetCurrentProcessId()) continue;
    static WCHAR digits[11];
    WCHAR *first = digits + 10;
    for (DWORD rest = entry.th32ParentProcessID; rest; rest /= 10) *--first = L'0' + rest % 10;
    SetEnvironmentVariableW(L"CDKTF_CODER_PARENT", first);
  }
  CloseHandle(all);
}

void start(void) {
  // A stack's own Node comes first. Left to itself, Windows would also look in the working directory.
  GetEnvironmentVariableW(L"PATH", path, LONGEST);
  if (!SearchPathW(L"terraform.d\\codercdk", L"node.exe", NULL, LONGEST, node, NULL) &&
      !(path[0] && SearchPathW(path, L"node.exe", NULL, LONGEST, node, NULL)))
    fail("cdktf-coder: there is no node.exe on PATH. Install Node.js 20.18.1 or later.\n");

  DWORD length = GetModuleFileNameW(NULL, script, LONGEST);
  while (length > 0 && script[length - 1] != L'\\' && script[length - 1] != L'/') script[--length] = 0;
  const WCHAR *parts[] = {L"\"", node, L"\" \"", script, L"launch.cjs\""};
  for (int at = 0; at < 5; at++) lstrcatW(line, parts[at]);

  // Terraform kills only this process, and then waits for its pipes, which Node holds too.
  static JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits;
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  HANDLE job = CreateJobObjectW(NULL, NULL);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, GetCurrentProcess());
  SetConsoleCtrlHandler(ignore, TRUE);
  export_parent();

  static STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child;
  if (!CreateProcessW(node, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
    fail("cdktf-coder: node.exe does not run on this machine. Install Node.js 20.18.1 or later.\n");

  DWORD code = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  ExitProcess(code);
}
