// Plays a C++ agent. pipe.py describes the lines that it reads and writes.
// The first process only makes copies of itself. Each copy plays until it crashes, or until a restart.

#include <cxxabi.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <exception>
#include <string>
#include <typeinfo>

void wumpus_new_agent();
const char* wumpus_action(const bool* flags);

namespace {

enum Ending { BY_THE_AGENT, FOR_A_RESTART, AT_END_OF_INPUT };

const char* const DONE = "{\"value\": true}";

int requests, replies;

// This runs before the constructors of the agent's global variables, which may print.
__attribute__((constructor(101))) void take_over_pipes() {
    requests = fcntl(0, F_DUPFD_CLOEXEC, 3);
    replies = fcntl(1, F_DUPFD_CLOEXEC, 3);
    dup2(open("/dev/null", O_RDONLY), 0);
    dup2(2, 1);
    setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    rlimit no_core_file = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
}

void reply(const char* text) {
    fflush(stdout);
    dprintf(replies, "\001wumpus %s\n", text);
}

std::string quoted(const std::string& text) {
    std::string json = "\"";
    for (unsigned char each : text.substr(0, 600)) {
        if (each == '"' || each == '\\') json += '\\';
        json += each < ' ' ? ' ' : each;
    }
    return json + '"';
}

void report_exception(const char* message) {
    char* name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), nullptr, nullptr, nullptr);
    std::string type = name ? name : "exception", text = message && *message ? type + ": " + message : type;
    free(name);
    reply(("{\"faults\": [[\"exception\", [\"\", 0, 0], " + quoted(text) + ", " + quoted(type) + "]]}").c_str());
}

bool is_event(const char* line, const char* name) {
    const char* start = line + strlen("{\"event\": \"");
    return strncmp(start, name, strlen(name)) == 0;
}

void reply_to(const char* line) {
    if (is_event(line, "step\"")) {
        const char* percepts[] = {"stench", "breeze", "glitter", "bump", "scream"};
        bool flags[5];
        for (int i = 0; i < 5; i++) flags[i] = strstr(line, percepts[i]);
        reply(wumpus_action(flags));
    } else if (is_event(line, "reset\"")) {
        srand(strtoull(strrchr(line, ':') + 1, nullptr, 10));  // The seed is the last value.
        wumpus_new_agent();
        reply(DONE);
    } else if (is_event(line, "load\"")) {
        reply("{\"value\": [\"getAction\", [], true]}");
    }
}

Ending play() {
    FILE* input = fdopen(requests, "r");
    char* line = nullptr;
    for (size_t size = 0; getline(&line, &size, input) > 0;) {
        if (is_event(line, "restart\"")) return FOR_A_RESTART;
        try {
            reply_to(line);
        } catch (const std::exception& error) {
            report_exception(error.what());
        } catch (const char* message) {
            report_exception(message);
        } catch (...) {
            report_exception("");
        }
    }
    return AT_END_OF_INPUT;
}

}  // namespace

int main() {
    void* shared = mmap(nullptr, sizeof(Ending), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return 1;
    Ending& ending = *static_cast<Ending*>(shared);
    if (play() == AT_END_OF_INPUT) _exit(0);  // This answers `load`, which a restart follows.
    for (bool owes_reply = true;;) {
        ending = BY_THE_AGENT;
        pid_t copy = fork();
        if (copy == 0) {
            if (owes_reply) reply(DONE);
            ending = play();
            _exit(0);
        }
        int status;
        if (copy < 0 || waitpid(copy, &status, 0) < 0) _exit(1);
        if (ending == AT_END_OF_INPUT) _exit(0);
        owes_reply = ending == FOR_A_RESTART;
        status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
        if (!owes_reply) reply(("{\"ended\": " + std::to_string(status) + "}").c_str());
    }
}
