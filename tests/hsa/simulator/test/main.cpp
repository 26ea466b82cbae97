// Tests the simulator itself: right programs give right bytes and counts, and each mistake ends in its fault.
// Every case has a process of its own, since a fault ends it.
#include "plain_hsa.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

using namespace plain_hsa;

namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t own_block = std::size_t{2} << 20;  // smaller allocations share one

std::byte* pages(int access = PROT_READ | PROT_WRITE) {
  return static_cast<std::byte*>(mmap(nullptr, 2 * page, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void* pin(std::byte* host, std::size_t size) {
  void* alias = nullptr;
  return hsa_amd_memory_lock(host, size, nullptr, 0, &alias) == HSA_STATUS_SUCCESS ? alias : nullptr;
}

bool has_sdma() { return std::getenv("HSA_ENABLE_SDMA") == nullptr; }

kernel_copy any_copy() { return {allocate(gpu(), page), allocate(gpu(), page), page}; }

void chain_of_engines() {
  std::byte *const first = allocate_shared(page), *const last = allocate_shared(page),
                   *const video = allocate(gpu(), page);
  for (std::size_t i = 0; i < page; ++i) first[i] = static_cast<std::byte>(i % 251);
  kernel_copy back{last, video, page - 1};
  control().sdma_bytes = control().runtime_shader_bytes = 0;
  wait(upload(video, first + 1, page - 1));
  wait(back.send());
  expect(std::equal(first + 1, first + page, last) && last[page - 1] == std::byte{});
  expect(control().dispatches == 1 && control().kernel_bytes == page - 1);
  expect((has_sdma() ? control().sdma_bytes : control().runtime_shader_bytes) == page - 1);

  expect(hsa_amd_memory_fill(last, 0x04030201, 2));
  expect(std::memcmp(last, "\1\2\3\4\1\2\3\4\11", 9) == 0);
}

void dependencies_and_holds() {
  const std::vector gates{new_signal(0), new_signal(), new_signal(0)};
  const hsa_signal_t done = upload(allocate(gpu(), page), allocate_shared(page), page, gates);
  while (has_sdma() && control().stalled_rings == 0) std::this_thread::yield();
  control().held[0].sdma = control().held[0].compute = true;
  hsa_signal_store_screlease(gates[1], 0);
  std::this_thread::sleep_for(std::chrono::milliseconds{10});
  expect(hsa_signal_load_scacquire(done) == 1);
  control().held[0].sdma = control().held[0].compute = false;
  wait(done);
  expect(control().stalled_rings == 0);
  if (has_sdma()) expect(control().most_dependencies == gates.size() && control().submissions == 1);
}

// How often, of 200 times, a kernel reads a byte before the one that was sent earlier has written it.
int overtakings(bool with_barrier_bit) {
  std::byte* const bytes = allocate_shared(page);
  kernel_copy earlier{bytes + 16, bytes, 16}, later{bytes + 32, bytes + 16, 16};
  if (with_barrier_bit) later.packet.header |= 1 << HSA_PACKET_HEADER_BARRIER;
  int count = 0;
  for (int round = 1; round <= 200; ++round) {
    bytes[0] = static_cast<std::byte>(round);
    for (kernel_copy* each : {&earlier, &later})
      hsa_signal_store_screlease(each->packet.completion_signal, 1);
    for (const hsa_signal_t done : {earlier.send(), later.send()}) wait(done);
    if (bytes[32] != bytes[0]) ++count;
  }
  return count;
}

void only_the_barrier_bit_orders_kernels() { expect(overtakings(false) > 0 && overtakings(true) == 0); }

void rules_of_pins() {
  std::byte* const host = pages();
  if (control().machine.svm) {
    expect(pin(host, page) == host && pin(pages(PROT_READ), page) != nullptr);
    expect(control().pin_calls >= 2 && control().pins == 0);
    wait(upload(allocate(gpu(), page), host, page));
    return;
  }
  expect(pin(pages(PROT_READ), page) == nullptr);
  expect(pin(host + 1, page) != host + 1 && control().pinned_bytes == 2 * page);
  expect(hsa_amd_memory_unlock(host + 1));
  expect(control().pins == 0);
  control().fail_pins.after(1);
  expect(pin(host, page) != nullptr && pin(pages(), page) == nullptr);
}

void copy_from_pageable() { wait(upload(allocate(gpu(), page), pages(), page)); }
void copy_from_ungranted() { wait(upload(allocate(gpu(), page), allocate(cpu(), own_block), page)); }
void copy_past_the_end() {
  wait(upload(allocate(gpu(), own_block) + own_block - 1, allocate_shared(page), 2));
}

void copy_onto_itself() {
  std::byte* const bytes = allocate_shared(page);
  wait(upload(bytes + 1, bytes, 2));
}

void reuse_a_signal() {
  const hsa_signal_t done = upload(allocate(gpu(), page), allocate_shared(page), page, {}, new_signal(0));
  wait(done, -1);
}

void ring_the_wrong_index() { wait(any_copy().send(1)); }

template <void (*spoil)(kernel_copy&)>
void spoilt() {
  kernel_copy copy = any_copy();
  spoil(copy);
  wait(copy.send());
}

void no_acquire(kernel_copy& copy) {
  copy.packet.header ^= HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE;
}
void no_release(kernel_copy& copy) {
  copy.packet.header ^= HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
}
void small_groups(kernel_copy& copy) { copy.packet.workgroup_size_x = 64; }
void grid_in_groups(kernel_copy& copy) { copy.packet.grid_size_x = 1; }
void misaligned_buffer(kernel_copy& copy) { copy.arguments->source += 4; }
void buffer_of_a_peer(kernel_copy& copy) { copy.arguments->source = allocate(gpu(1), own_block); }
void wrong_kernel_object(kernel_copy& copy) { copy.packet.kernel_object += 16; }

void cached_arguments(kernel_copy& copy) {
  copy.packet.kernarg_address = new (allocate_shared(page)) copy_arguments{*copy.arguments};
}

struct test_case {
  void (*run)();
  const char* output;
};

constexpr const char* no_fault = "ended without a fault";

constexpr test_case cases[] = {
    {chain_of_engines, no_fault},
    {dependencies_and_holds, no_fault},
    {only_the_barrier_bit_orders_kernels, no_fault},
    {rules_of_pins, no_fault},
    {copy_from_pageable, "outside any allocation or pin"},
    {copy_from_ungranted, "not mapped for this GPU"},
    {copy_past_the_end, "past the end"},
    {copy_onto_itself, "overlaps itself"},
    {reuse_a_signal, "had already ended"},
    {ring_the_wrong_index, "nobody has claimed"},
    {spoilt<no_acquire>, "acquire at system scope"},
    {spoilt<no_release>, "release at system scope"},
    {spoilt<small_groups>, "not 256 x 1 x 1"},
    {spoilt<grid_in_groups>, "whole groups"},
    {spoilt<misaligned_buffer>, "not aligned to 16"},
    {spoilt<buffer_of_a_peer>, "not mapped for this GPU"},
    {spoilt<wrong_kernel_object>, "no kernel's descriptor"},
    {spoilt<cached_arguments>, "not in the kernarg pool"},
};

std::string error_output_of(void (*run)()) {
  int ends[2];
  expect(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(ends[1], STDERR_FILENO);
    expect(hsa_init());
    run();
    std::fputs(no_fault, stderr);
    _exit(0);
  }
  close(ends[1]);
  std::string output;
  for (char next = 0; read(ends[0], &next, 1) == 1;) output += next;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return output;
}

}  // namespace

int main() {
  int failures = 0;
  for (const test_case& each : cases) {
    const std::string output = error_output_of(each.run);
    if (output.contains(each.output)) continue;
    std::printf("case %td: expected '%s', but got '%s'\n", &each - cases, each.output, output.c_str());
    ++failures;
  }
  std::printf("%d of %zu cases failed\n", failures, std::size(cases));
  return failures == 0 ? 0 : 1;
}
