#include "worker.hpp"

#include "check/run/runner.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace checker {

namespace {

constexpr seconds patience_for_loading{30};

struct request {
  std::size_t objects, steps;
  bool outlives_failure;
};

void require_system(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error{errno, std::generic_category(), call};
}

// Both processes are the same program, so plain structures cross as their bytes.
template <class T>
void send_all(int socket, const T* values, std::size_t count = 1) {
  static_assert(std::is_trivially_copyable_v<T>);
  send(socket, values, count * sizeof(T), MSG_NOSIGNAL);
}

template <class T>
bool receive_all(int socket, T* values, std::size_t count = 1) {
  auto* next = reinterpret_cast<char*>(values);
  for (std::size_t rest = count * sizeof(T); rest > 0;) {
    const ssize_t received = recv(socket, next, rest, 0);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    next += received;
    rest -= static_cast<std::size_t>(received);
  }
  return true;
}

// Wrong bytes may mean a stray write, or a command that is still at work on memory that has been freed. A
// case that lacked an object has stopped halfway.
bool may_leave_damage(symptom what) {
  return what == symptom::accepted || what == symptom::wrong_bytes || what == symptom::unavailable;
}

bool answers_within(int socket, seconds patience) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, static_cast<int>(patience / std::chrono::milliseconds{1})) != 0;
}

}  // namespace

worker::worker(device_choice choice, bool shows_output)
    : choice_{std::move(choice)}, shows_output_{shows_output} {
  void* const shared =
      mmap(nullptr, sizeof *progress_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require_system(shared != MAP_FAILED, "mmap");
  progress_ = new (shared) std::atomic<std::size_t>{0};
  start();
}

worker::~worker() {
  stop();
  munmap(progress_, sizeof *progress_);
}

void worker::start() {
  int ends[2];
  require_system(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "socketpair");
  std::fflush(nullptr);
  const pid_t forked = fork();
  require_system(forked >= 0, "fork");
  if (forked == 0) {
    close(ends[0]);
    serve(ends[1]);
  }
  close(ends[1]);
  child_ = forked;
  socket_ = ends[0];
  fresh_ = true;
  tainted_ = false;
  const bool greeted = answers_within(socket_, patience_for_loading) && receive_all(socket_, &greeting_);
  if (greeted && greeting_.problem[0] == '\0') return;
  stop();
  throw std::runtime_error{greeted ? greeting_.problem.data()
                                   : "the driver crashed or hung while it was loading"};
}

int worker::stop() {
  if (child_ == 0) return 0;
  int status = 0;
  kill(child_, SIGKILL);
  waitpid(child_, &status, 0);
  close(socket_);
  child_ = 0;
  tainted_ = false;
  return status;
}

void worker::serve(int socket) const noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  if (!shows_output_) dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  greeting hello;
  cl_device_id id = nullptr;
  try {
    const listed_device chosen = choose_device(choice_);
    id = chosen.id;
    hello.position = chosen.at;
    hello.device = query_device(id);
  } catch (const std::exception& problem) {
    std::string_view{problem.what()}.copy(hello.problem.data(), hello.problem.size() - 1);
  }
  send_all(socket, &hello);

  session on{id, id};
  for (request next{}; receive_all(socket, &next);) {
    program given{std::vector<object>(next.objects), std::vector<step>(next.steps), next.outlives_failure};
    if (!receive_all(socket, given.objects.data(), next.objects) ||
        !receive_all(socket, given.steps.data(), next.steps))
      break;
    std::optional<failure> found = failure{symptom::unavailable, 0, CL_OUT_OF_RESOURCES};
    try {
      found = checker::run(prepare(given, hello.device).value(), hello.device, on, progress_);
    } catch (const client::error& problem) {  // a context or a queue was refused
      std::fprintf(stderr, "%s\n", problem.what());
    }
    send_all(socket, &found);
  }
  std::_Exit(0);
}

std::optional<failure> worker::run(const program& given, seconds patience) {
  if (child_ == 0) start();
  fresh_ = false;
  *progress_ = 0;
  const request next{given.objects.size(), given.steps.size(), given.outlives_failure};
  send_all(socket_, &next);
  send_all(socket_, given.objects.data(), next.objects);
  send_all(socket_, given.steps.data(), next.steps);
  if (!answers_within(socket_, patience)) {
    stop();
    return failure{symptom::hang, *progress_};
  }
  std::optional<failure> found;
  if (!receive_all(socket_, &found)) {
    const int status = stop();
    return failure{symptom::crash, *progress_, WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  }
  tainted_ = tainted_ || (found && may_leave_damage(found->what));
  return found;
}

std::optional<failure> worker::run_afresh(const program& given, seconds patience) {
  if (!fresh_) stop();
  return run(given, patience);
}

}  // namespace checker
