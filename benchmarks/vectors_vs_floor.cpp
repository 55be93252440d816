// Times a whole `pqtrial run` on NIST's ML-KEM and ML-DSA key generation files, beside the least that it could take:
//   vectors_vs_floor PQTRIAL ACVP_FOLDER liboqs:PATH          a bare loop over the same calls, on one thread
//   vectors_vs_floor PQTRIAL ACVP_FOLDER modulewrapper:PATH   the wrapper, reading the same requests from a file
// The two take turns, so that a busy machine slows both.
#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <functional>

#include "base/process.hpp"
#include "base/text.hpp"
#include "formats/vectors/files.hpp"

namespace {

using namespace pqtrial;
using Out = std::uint8_t*;
using In = const std::uint8_t*;
using Action = std::function<void()>;

constexpr std::size_t kRounds = 41;

In given_random = nullptr;

void run(const std::vector<std::string>& command) {
  const Finished finished = run_to_end({command});
  if (!finished.ending.succeeded())
    throw std::runtime_error(command[0] + " failed: " + finished.output + finished.errors);
}

template <class Function>
Function* symbol(void* library, const char* name) {
  void* address = library ? dlsym(library, name) : nullptr;
  if (!address) throw std::runtime_error(std::string("the library has no ") + name);
  return reinterpret_cast<Function*>(address);
}

// One call into liboqs, with the vector's seed as its randomness. It checks the last output, so it cannot be idle.
Action call_for(void* library, const Vector& v) {
  const void* algorithm = symbol<void*(const char*)>(
      library, v.set->is_kem() ? "OQS_KEM_new" : "OQS_SIG_new")(std::string(v.set->name).c_str());
  auto* keygen = symbol<int(const void*, Out, Out)>(library, v.set->is_kem() ? "OQS_KEM_keypair" : "OQS_SIG_keypair");
  auto* encaps = symbol<int(const void*, Out, Out, In)>(library, "OQS_KEM_encaps");
  auto* decaps = symbol<int(const void*, Out, In, In)>(library, "OQS_KEM_decaps");
  return [=, first = Bytes(v.set->sk_size), last = Bytes(v.set->sk_size)]() mutable {
    if (v.task == Task::keygen) {
      given_random = v[Field::seed]->data();
      keygen(algorithm, first.data(), last.data());
    } else if (v.task == Task::encaps) {
      given_random = v[Field::m]->data();
      encaps(algorithm, first.data(), last.data(), v[Field::pk]->data());
    } else {
      decaps(algorithm, last.data(), v[Field::ct]->data(), v[Field::sk]->data());
    }
    const Bytes& expected = *v[outputs_of(v.task).back()];
    if (!same(expected, ByteView(last).first(expected.size()))) throw std::runtime_error("liboqs gave a wrong answer");
  };
}

Action bare_loop(const std::string& path, const std::vector<std::string>& folders) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  symbol<void()>(library, "OQS_init")();
  symbol<void(void (*)(Out, std::size_t))>(library, "OQS_randombytes_custom_algorithm")([](Out out, std::size_t size) {
    std::copy_n(given_random, size, out);
    given_random += size;
  });
  std::vector<Action> calls;
  for (const VectorSet& set : load_vectors(folders).sets) {
    for (const Vector& vector : set.vectors) {
      if (op_of(vector.task) != Op::check) calls.push_back(call_for(library, vector));
    }
  }
  return [calls] { std::ranges::for_each(calls, [](const Action& call) { call(); }); };
}

Action fed_wrapper(const std::string& path, std::vector<std::string> command, const Path& folder) {
  const std::string requests = shell_quoted((folder / "requests").string());
  const Path recorder = folder / "recorder";
  write_file(recorder, fmt::format("#!/bin/sh\ntee {} | {}\n", requests, shell_quoted(path)));
  std::filesystem::permissions(recorder, std::filesystem::perms::owner_all);
  command.insert(command.end(), {"--impl", "modulewrapper:" + recorder.string(), "--jobs", "1"});
  run(command);
  // Some wrappers report the end of their input as a failure.
  return [line = fmt::format("exec {} < {} > /dev/null", shell_quoted(path), requests)] {
    static_cast<void>(run_to_end({{"sh", "-c", line}}));
  };
}

double cpu_milliseconds() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
      total += static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
    }
  }
  return total;
}

struct Times {
  std::vector<double> elapsed, cpu;

  void add(const Action& action) {
    const double used = cpu_milliseconds();
    const auto start = std::chrono::steady_clock::now();
    action();
    elapsed.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    cpu.push_back(cpu_milliseconds() - used);
  }
};

void print_row(std::string_view name, std::vector<double> floors, std::vector<double> wholes, std::size_t rank) {
  std::ranges::sort(floors);
  std::ranges::sort(wholes);
  fmt::print("{:<16} floor {:.1f} ms, command {:.1f} ms, ratio {:.2f}\n", name, floors[rank], wholes[rank],
             wholes[rank] / floors[rank]);
}

void compare(const std::string& program, const Path& acvp, const std::string& spec) {
  const ScratchFolder scratch;
  const Path out = scratch.path() / "out";
  std::vector<std::string> folders;
  std::vector<std::string> command{program, "run", "--profile", "selected", "--suite", "vectors", "--out", out};
  for (const char* name : {"ML-KEM-keyGen-FIPS203", "ML-KEM-encapDecap-FIPS203", "ML-DSA-keyGen-FIPS204"}) {
    command.insert(command.end(), {"--vectors", folders.emplace_back(acvp / name)});
  }
  const std::string path = spec.substr(spec.find(':') + 1);
  const Action floor =
      spec.starts_with("liboqs:") ? bare_loop(path, folders) : fed_wrapper(path, command, scratch.path());
  command.insert(command.end(), {"--impl", spec});

  Times floors;
  Times wholes;
  for (std::size_t round = 0; round < kRounds; ++round) {
    std::filesystem::remove_all(out);
    floors.add(floor);
    wholes.add([&] { run(command); });
  }
  print_row("elapsed, least", floors.elapsed, wholes.elapsed, 0);
  print_row("elapsed, median", floors.elapsed, wholes.elapsed, kRounds / 2);
  // A wrapper is killed with its process group, so its CPU time is never reported.
  if (spec.starts_with("liboqs:")) print_row("CPU, median", floors.cpu, wholes.cpu, kRounds / 2);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 4)
      throw std::runtime_error("usage: vectors_vs_floor PQTRIAL ACVP_FOLDER liboqs:PATH|modulewrapper:PATH");
    compare(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fputs((std::string(error.what()) + '\n').c_str(), stderr));
    return 1;
  }
}
