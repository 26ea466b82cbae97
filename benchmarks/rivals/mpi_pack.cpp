// MPI_Pack and MPI_Unpack, with a committed datatype that is kept from one call to the next.
#include <cltx/backend/benchmark.hpp>

#include <mpi.h>

#include <climits>

namespace {

class mpi_pack {
 public:
  static constexpr const char* name = "MPI_Pack";

  mpi_pack() { MPI_Init(nullptr, nullptr); }
  mpi_pack(const mpi_pack&) = delete;
  ~mpi_pack() {
    if (type_ != MPI_DATATYPE_NULL) MPI_Type_free(&type_);
    MPI_Finalize();
  }

  cltx::outcome copy(const cltx::copy_plan& plan, const void* source, void* destination) {
    if (plan.region.volume() > INT_MAX) return cltx::outcome::decline("MPI counts in int");
    const auto* const from = static_cast<const std::byte*>(source) + plan.source.offset;
    auto* const to = static_cast<std::byte*>(destination) + plan.destination.offset;
    const int size = static_cast<int>(plan.region.volume());
    int position = 0;
    if (is_packed(plan.region, plan.destination))
      MPI_Pack(from, 1, type_of(plan.region, plan.source.pitch), to, size, &position, MPI_COMM_SELF);
    else if (is_packed(plan.region, plan.source))
      MPI_Unpack(from, size, &position, to, 1, type_of(plan.region, plan.destination.pitch), MPI_COMM_SELF);
    else
      return cltx::outcome::decline("one side must be packed");
    return cltx::outcome::accept();
  }

  static cltx::outcome fill(const cltx::fill_plan&, void*) {
    return cltx::outcome::decline("it only copies");
  }

 private:
  static bool is_packed(cltx::byte_region region, cltx::layout side) {
    return cltx::plan_copy(region, side, side).region.height == 1;
  }

  MPI_Datatype type_of(cltx::byte_region region, cltx::byte_pitch pitch) {
    if (region == region_ && pitch == pitch_) return type_;
    if (type_ != MPI_DATATYPE_NULL) MPI_Type_free(&type_);
    region_ = region;
    pitch_ = pitch;
    // MPI's loops are fastest on the widest element that fits.
    const bool words = (region.width | pitch.row | pitch.slice) % sizeof(double) == 0;
    const bool half_words = (region.width | pitch.row | pitch.slice) % sizeof(float) == 0;
    MPI_Datatype element = MPI_BYTE;
    if (half_words) element = MPI_FLOAT;
    if (words) element = MPI_DOUBLE;
    int element_size = 0;
    MPI_Type_size(element, &element_size);
    MPI_Datatype slice = MPI_DATATYPE_NULL;
    MPI_Type_create_hvector(static_cast<int>(region.height), static_cast<int>(region.width) / element_size,
                            static_cast<MPI_Aint>(pitch.row), element, &slice);
    MPI_Type_create_hvector(static_cast<int>(region.depth), 1, static_cast<MPI_Aint>(pitch.slice), slice,
                            &type_);
    MPI_Type_free(&slice);
    MPI_Type_commit(&type_);
    return type_;
  }

  cltx::byte_region region_;
  cltx::byte_pitch pitch_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

}  // namespace

CLTX_BENCHMARK_BACKEND(mpi_pack)
