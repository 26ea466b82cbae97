// Seeded transfers through the OpenCL API, against the oracle.
#include "opencl/fixture.hpp"

#include <unistd.h>

#include <utility>

namespace transfers {

using test::byte_vector, test::fixture, test::triple;

void check_transfer(const fixture& f, test::dice& dice, std::size_t volume) {
  const std::size_t kind = dice.below(4), period = kind == 3 ? std::size_t{1} << dice.below(8) : 1;
  test::shape s = dice.any_shape(volume, period);
  if (kind == 3 || dice.one_in(5)) s = dice.shape_for({s.region[0] * s.region[1], 1, 1});
  s.to.offset = s.to.offset / period * period;
  if (std::max(s.from.end(s.region), s.to.end(s.region)) > 8 * volume + 600'000) return;
  const bool linear = s.region[1] * s.region[2] == 1;
  const cl_bool blocking = dice.one_in(2);
  byte_vector source = dice.bytes(std::max(s.from.end(s.region), period)),
              actual = dice.bytes(s.to.end(s.region) + 64), expected = actual;
  const cl_mem_flags kernel_access[] = {0, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_ALLOC_HOST_PTR, 0, 0};
  const auto from = f.buffer_of(source, kernel_access[dice.below(6)]),
             to = f.buffer_of(actual, kernel_access[dice.below(6)]);
  const triple src{s.from.offset}, dst{s.to.offset};
  kind == 3 ? test::oracle_fill(s, {source.data(), period}, expected.data())
            : test::oracle_copy(s, source.data(), expected.data());

  cl_int code = CL_SUCCESS;
  if (kind == 0)
    code = linear ? clEnqueueCopyBuffer(f.q, from.get(), to.get(), src[0], dst[0], s.region[0], 0, nullptr,
                                        nullptr)
                  : f.copy_rect(from.get(), to.get(), s);
  else if (kind == 1)
    code = linear ? clEnqueueReadBuffer(f.q, from.get(), blocking, src[0], s.region[0], &actual[dst[0]], 0,
                                        nullptr, nullptr)
                  : clEnqueueReadBufferRect(f.q, from.get(), blocking, src.data(), dst.data(),
                                            s.region.data(), s.from.row, s.from.slice, s.to.row, s.to.slice,
                                            actual.data(), 0, nullptr, nullptr);
  else if (kind == 2)
    code = linear ? clEnqueueWriteBuffer(f.q, to.get(), blocking, dst[0], s.region[0], &source[src[0]], 0,
                                         nullptr, nullptr)
                  : clEnqueueWriteBufferRect(f.q, to.get(), blocking, dst.data(), src.data(), s.region.data(),
                                             s.to.row, s.to.slice, s.from.row, s.from.slice, source.data(), 0,
                                             nullptr, nullptr);
  else
    code =
        clEnqueueFillBuffer(f.q, to.get(), source.data(), period, dst[0], s.region[0], 0, nullptr, nullptr);
  INFO("kind " << kind << ", blocking " << blocking << ", " << s << ": "
               << (f.sentences.empty() ? "" : f.sentences.back()));
  REQUIRE(code == CL_SUCCESS);
  if (blocking == CL_FALSE) clFinish(f.q);
  if (kind == 2) std::ranges::fill(source, 0);  // a write that has returned or finished no longer needs it
  REQUIRE(test::first_difference(kind == 1 ? actual : f.contents(to.get()), expected) == -1);
}

TEST_CASE_METHOD(fixture, "transfers of any shape match the oracle") {
  test::dice dice{8};
  for (int round = 0; round < 500; ++round) check_transfer(*this, dice, 30'000);
  for (int round = 0; round < 80; ++round) check_transfer(*this, dice, std::size_t{24} << 20);
}

TEST_CASE_METHOD(fixture, "a write of many slices of a few narrow rows") {
  const std::size_t slices = GENERATE(std::size_t{3000}, std::size_t{1} << 20);
  const test::shape s{{3, 8, slices}, {0, 4, 64}, {0, 3, 24}};
  test::dice dice{9};
  const byte_vector source = dice.bytes(s.from.end(s.region));
  byte_vector expected = dice.bytes(s.to.end(s.region) + 64);
  const auto memory = buffer_of(expected);
  test::oracle_copy(s, source.data(), expected.data());
  REQUIRE(clEnqueueWriteBufferRect(q, memory.get(), CL_TRUE, triple{}.data(), triple{}.data(),
                                   s.region.data(), 0, 0, s.from.row, s.from.slice, source.data(), 0, nullptr,
                                   nullptr) == CL_SUCCESS);
  CHECK(test::first_difference(contents(memory.get()), expected) == -1);
}

TEST_CASE_METHOD(fixture, "a fill and a copy above 4 GiB", "[.]") {
  constexpr std::size_t size = (std::size_t{4} << 30) + (std::size_t{1} << 20), piece = std::size_t{64} << 20;
  const bool on_host = client::info<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
  if (client::info<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size + 8 ||
      (on_host && static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) < 3 * size))
    test::skip("the device cannot hold two such buffers");
  const auto from = buffer(size), to = buffer(size + 8);
  const byte_vector pattern = test::counting(128);
  // An offset cut to 32 bits would give the pattern again, but not these marks.
  const std::size_t marks[] = {5, (std::size_t{1} << 31) + 7, (std::size_t{1} << 32) + 9, size - 1};
  const std::uint8_t mark = 255;
  REQUIRE(clEnqueueFillBuffer(q, from.get(), pattern.data(), 128, 0, size, 0, nullptr, nullptr) ==
          CL_SUCCESS);
  for (const std::size_t at : marks)
    REQUIRE(clEnqueueWriteBuffer(q, from.get(), CL_TRUE, at, 1, &mark, 0, nullptr, nullptr) == CL_SUCCESS);
  REQUIRE(clEnqueueCopyBuffer(q, from.get(), to.get(), 0, 3, size, 0, nullptr, nullptr) == CL_SUCCESS);

  byte_vector actual(piece), expected(piece);
  test::oracle_fill({{piece, 1, 1}, {}, {}}, pattern, expected.data());
  for (std::size_t start = 0; start < size; start += piece) {
    const std::size_t length = std::min(piece, size - start);
    REQUIRE(clEnqueueReadBuffer(q, to.get(), CL_TRUE, 3 + start, length, actual.data(), 0, nullptr,
                                nullptr) == CL_SUCCESS);
    for (const std::size_t at : marks)
      if (at - start < length) REQUIRE(std::exchange(actual[at - start], pattern[at % 128]) == mark);
    REQUIRE(test::first_difference({actual.data(), length}, {expected.data(), length}) == -1);
  }

  // Rows more than 4 GiB apart, on both sides.
  REQUIRE(copy_rect(from.get(), to.get(),
                    {{2, 2, 1}, {marks[0], marks[2] - marks[0], 0}, {0, size + 6, 0}}) == CL_SUCCESS);
  REQUIRE(clEnqueueReadBuffer(q, to.get(), CL_TRUE, size + 6, 2, actual.data(), 0, nullptr, nullptr) ==
          CL_SUCCESS);
  CHECK((actual[0] == mark && actual[1] == 10));
}

}  // namespace transfers
