// The adapter's optional members, in the forms that a runtime might give them.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"

#include <stdexcept>

namespace hooked {

using fake = test::fake_runtime;

struct other_forms final : fake {
  cltx::allocation_facts allocation{CLTX_POINTER_SVM, cltx::identity(svm.data()), 16};
  std::string entered;
  cl_int entry_code = CL_SUCCESS;

  const cltx::allocation_facts& find_svm(const cltx::queue_facts&, const void*) const { return allocation; }
  template <class Side>
  static cl_int check(const cltx::queue_facts&, const cltx::fill_command<Side>&) {
    return CL_INVALID_GL_OBJECT;
  }
  cl_int on_entry(const auto& around) {
    entered = around.function;
    return entry_code;
  }
};

TEST_CASE("find_svm may return a reference, and check a code for only some commands") {
  other_forms r;
  const auto map = [&](std::size_t size) {
    return cltx::enqueue_svm_map<other_forms>.with(r, fake::the_queue, CL_TRUE, 0, r.svm.data(), size, 0,
                                                   nullptr, nullptr);
  };
  CHECK(map(16) == CL_SUCCESS);
  CHECK(map(17) == CL_INVALID_VALUE);
  CHECK(cltx::enqueue_svm_mem_fill<other_forms>.with(r, fake::the_queue, r.svm.data(), "a", 1, 8, 0, nullptr,
                                                     nullptr) == CL_INVALID_GL_OBJECT);
  CHECK(r.submitted == 1);
}

TEST_CASE("on_entry hears of a call before any check, and may end it") {
  other_forms r;
  const auto unmap = [&] {
    return cltx::enqueue_svm_unmap<other_forms>.with(r, fake::none, nullptr, 0, nullptr, nullptr);
  };
  CHECK(unmap() == CL_INVALID_COMMAND_QUEUE);
  CHECK(r.entered == "clEnqueueSVMUnmap");
  r.entry_code = CL_OUT_OF_RESOURCES;
  CHECK(unmap() == CL_OUT_OF_RESOURCES);
  CHECK(cltx::command_svm_mem_fill<other_forms>.with(r, fake::none, 0, nullptr, nullptr, "a", 1, 8, 0,
                                                     nullptr, nullptr, nullptr) == CL_OUT_OF_RESOURCES);
  CHECK(r.entered == "clCommandSVMMemFillKHR");
}

TEST_CASE("the shims hold a range while the runtime works, without the lock, and undo a call that fails") {
  fake r;
  const auto map = [&] {
    return r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, cl_map_flags{CL_MAP_WRITE}, 0U, 8U);
  };
  const auto unmap = [&] { return r.enqueue(cltx::enqueue_unmap_mem_object<fake>, fake::a, r.host.data()); };
  const auto rival_thread = [&] {
    CHECK(r.maps.mutex.held == 0);
    CHECK(map() == CL_INVALID_OPERATION);
    CHECK(unmap() == CL_INVALID_VALUE);
  };
  const auto in_every_way = [&](auto call, cl_uint before, cl_uint after) {
    r.during_submit = [] { throw std::runtime_error{"the runtime's"}; };
    CHECK_THROWS(call());
    r.submit_code = CL_OUT_OF_RESOURCES;
    CHECK(call() == CL_OUT_OF_RESOURCES);
    CHECK(r.maps.table.count(fake::a) == before);
    r.submit_code = CL_SUCCESS;
    r.during_submit = rival_thread;
    CHECK(call() == CL_SUCCESS);
    CHECK(r.maps.table.count(fake::a) == after);
  };
  in_every_way(map, 0, 1);
  in_every_way(unmap, 1, 0);
  CHECK(r.maps.mutex.held == 0);
}

TEST_CASE("a renamed command is its kind with another name and event type") {
  fake r;
  constexpr cltx::enqueue_shim<fake, "clEnqueueSVMUnmapARM", cltx::kind::svm_unmap<0x40BE>> unmap;
  REQUIRE(r.enqueue(unmap, r.svm.data()) == CL_SUCCESS);
  CHECK(std::any_cast<cltx::svm_unmap_command>(r.command).type == 0x40BE);
  constexpr cltx::enqueue_shim<fake, "clEnqueueMigrateMemObjectEXT", cltx::kind::migrate<int, 0x4040>>
      migrate;
  const int object = fake::a;
  REQUIRE(r.enqueue(migrate, 1U, &object, 0U) == CL_SUCCESS);
  CHECK(std::any_cast<cltx::migrate_command<int>>(r.command).type == 0x4040);
  CHECK(cltx::find_shim("clEnqueueMigrateMemObjectEXT", unmap, migrate) ==
        reinterpret_cast<void*>(migrate.function));
  CHECK(cltx::find_shim("clEnqueueSVMUnmap", unmap, migrate) == nullptr);
}

// A command type of the runtime's own, made by a kind of its own.
struct prefetch_command {
  int memory;
};

struct prefetch {
  static cltx::violation run(auto& call, int buffer) {
    if (auto found = cltx::check::usable_buffer(call.queue, call.memory(buffer), "buffer")) return found;
    return call.submit(prefetch_command{buffer});
  }
};

struct prefetching : fake {
  using fake::submit;
  int prefetched = none;

  static cltx::violation check(const cltx::queue_facts&, const prefetch_command& own) {
    return own.memory == b ? cltx::refuse(CL_INVALID_VALUE, "not this one") : cltx::violation{};
  }
  cl_int submit(const cltx::submission<handles>&, const prefetch_command& own) { return record({}, own); }
  cl_int record(const cltx::recording<handles>&, const prefetch_command& own) {
    prefetched = own.memory;
    return CL_SUCCESS;
  }
};

TEST_CASE("a runtime's own kind can be enqueued and recorded") {
  prefetching enqueuing, recording;
  constexpr cltx::enqueue_shim<prefetching, "clEnqueuePrefetch", prefetch> enqueue;
  constexpr cltx::record_shim<prefetching, "clCommandPrefetch", prefetch> record;
  CHECK(enqueue.with(enqueuing, fake::the_queue, fake::plane, 0, nullptr, nullptr) == CL_INVALID_MEM_OBJECT);
  CHECK(enqueue.with(enqueuing, fake::the_queue, fake::b, 0, nullptr, nullptr) == CL_INVALID_VALUE);
  CHECK(enqueue.with(enqueuing, fake::the_queue, fake::a, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(record.with(recording, fake::the_recording, 0, nullptr, fake::a, 0, nullptr, nullptr, nullptr) ==
        CL_SUCCESS);
  CHECK((enqueuing.prefetched == fake::a && recording.prefetched == fake::a));
  CHECK(cltx::enqueue_svm_unmap<prefetching>.with(enqueuing, fake::the_queue, &enqueuing, 0, nullptr,
                                                  nullptr) == CL_SUCCESS);
}

TEST_CASE("a peer-to-peer copy may wait for another context") {
  fake r;
  r.event.context = 2;
  const int event = fake::the_event;
  CHECK(cltx::enqueue_copy_buffer_p2p<fake>.with(r, fake::the_queue, fake::a, fake::b, 0, 0, 8, 1, &event,
                                                 nullptr) == CL_SUCCESS);
}

// Describes every object in the same variable.
struct lending : fake {
  cltx::image_facts described;

  cltx::memory_facts describe_memory(int handle) {
    described.memory = fake::describe_memory(handle);
    return described.memory;
  }

  const cltx::image_facts& describe_image(const cltx::queue_facts&, int handle) {
    described = objects.at(handle);
    return described;
  }
};

TEST_CASE("image facts may be returned by reference") {
  lending r;
  r.objects[fake::other_plane].width = 16;
  const auto copy = [&](int from, int to, std::size_t from_x, std::size_t to_x) {
    return cltx::enqueue_copy_image<lending>.with(r, fake::the_queue, from, to, test::xyz{from_x},
                                                  test::xyz{to_x}, test::xyz{4, 1, 1}, 0, nullptr, nullptr);
  };
  CHECK(copy(fake::plane, fake::other_plane, 4, 12) == CL_SUCCESS);
  CHECK(copy(fake::plane, fake::other_plane, 12, 4) == CL_INVALID_VALUE);
  CHECK(copy(fake::plane, fake::a, 0, 0) == CL_INVALID_MEM_OBJECT);
  CHECK(r.refusal.rule == cltx::rule::memory_wrong_type);
  CHECK(copy(fake::plane, fake::none, 0, 0) == CL_INVALID_MEM_OBJECT);
  CHECK(r.refusal.rule == cltx::rule::memory_invalid);
  CHECK(cltx::enqueue_copy_image_to_buffer<lending>.with(r, fake::the_queue, fake::plane, fake::a,
                                                         test::xyz{}, test::xyz{4, 1, 1}, 0, 0, nullptr,
                                                         nullptr) == CL_SUCCESS);
}

TEST_CASE("a guarded map table counts and forgets under its own lock") {
  struct counted_lock : fake::lock_depth {
    int taken = 0;
    void lock() {
      ++taken;
      lock_depth::lock();
    }
  };
  cltx::guarded_map_table<counted_lock> maps;
  REQUIRE_FALSE(maps.table.add(fake::a, {}, CL_MAP_READ, &maps));
  CHECK(maps.count(fake::a) == 1);
  maps.forget(fake::a);
  CHECK(maps.count(fake::a) == 0);
  CHECK((maps.mutex.taken == 3 && maps.mutex.held == 0));
}

static_assert(boost::mp11::mp_size<cltx::all_commands<>>() == 22 &&
              boost::mp11::mp_is_set<cltx::all_commands<>>());
static_assert(boost::mp11::mp_size<cltx::recordable_commands<>>() == 8);

}  // namespace hooked

extern "C" cl_int CL_API_CALL clEnqueueFakeCopy(int, int, int, std::size_t, std::size_t, std::size_t, cl_uint,
                                                const int*, int*);

CLTX_EXPORT(clEnqueueFakeCopy, 9, cltx::enqueue_copy_buffer<test::fake_runtime>)

TEST_CASE("an exported function passes its arguments to the shim in order") {
  using fake = test::fake_runtime;
  const int event = fake::the_event;
  CHECK(clEnqueueFakeCopy(fake::the_queue, fake::a, fake::b, 250, 0, 6, 1, &event, nullptr) == CL_SUCCESS);
  CHECK(clEnqueueFakeCopy(fake::the_queue, fake::a, fake::b, 250, 0, 7, 1, &event, nullptr) ==
        CL_INVALID_VALUE);
  CHECK(clEnqueueFakeCopy(fake::the_queue, fake::a, fake::a, 0, 4, 8, 0, nullptr, nullptr) ==
        CL_MEM_COPY_OVERLAP);
}
