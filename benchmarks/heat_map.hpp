// Speed-up by row width and source pitch, drawn as SVG.
#pragma once

#include "workloads.hpp"

#include <fmt/os.h>

#include <string>
#include <vector>

namespace bench::heat_map {

inline constexpr std::size_t widths[] = {1, 2, 3, 4, 7, 8, 12, 16, 24, 33, 64, 100, 256, 1000, 4096, 16384};

struct pitch_kind {
  const char* label;
  std::size_t (*of)(std::size_t width);
};

inline constexpr pitch_kind pitches[] = {
    {"w + 1", [](std::size_t width) { return width + 1; }},
    {"2w", [](std::size_t width) { return 2 * width; }},
    {"3w + 5", [](std::size_t width) { return 3 * width + 5; }},
    {"8w", [](std::size_t width) { return 8 * width; }},
    {"w + 1000", [](std::size_t width) { return width + 1000; }},
    {"next 4096", [](std::size_t width) { return (width / 4096 + 1) * 4096; }},
};

// Each packs as many rows as touch 1 MiB of the source.
inline std::vector<workload> workloads() {
  std::vector<workload> cells;
  for (const pitch_kind& kind : pitches)
    for (const std::size_t width : widths)
      cells.push_back(rect_workload(operation::copy_rect, {width, MiB / std::min(kind.of(width), width + 64)},
                                    {0, {kind.of(width)}}, {}));
  return cells;
}

// `ratios` follows the order of workloads().
inline void draw(const std::string& path, const std::vector<double>& ratios) {
  constexpr std::size_t left = 90, top = 40, cell_width = 48, cell_height = 32;
  constexpr std::size_t right = left + std::size(widths) * cell_width,
                        bottom = top + std::size(pitches) * cell_height;
  fmt::ostream file = fmt::output_file(path);
  const auto text = [&](std::size_t x, std::size_t y, const std::string& words, const char* color = "#222") {
    file.print("<text x='{}' y='{}' fill='{}'>{}</text>\n", x, y, color, words);
  };
  file.print(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='13' text-anchor='middle'>\n<rect width='100%' height='100%' fill='white'/>\n",
      right + 10, bottom + 50);
  text((left + right) / 2, 24, "clEnqueueCopyBufferRect: speed-up over the fastest other runtime");
  text((left + right) / 2, bottom + 40, "row width w, in bytes");
  text(left / 2, top - 8, "source pitch");
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const std::size_t column = i % std::size(widths), row = i / std::size(widths);
    const std::size_t x = left + column * cell_width, y = top + row * cell_height;
    // White at 1x, darker by equal steps for each doubling; orange below 1x.
    const double shade = std::min(1.0, std::abs(std::log2(ratios[i])) / 6);
    const auto mix = [shade](double dark) { return static_cast<int>(255 + (dark - 255) * shade); };
    const bool faster = ratios[i] >= 1;
    file.print("<rect x='{}' y='{}' width='{}' height='{}' fill='rgb({},{},{})' stroke='white'/>\n", x, y,
               cell_width, cell_height, mix(faster ? 8 : 200), mix(faster ? 69 : 80), mix(faster ? 148 : 0));
    text(x + cell_width / 2, y + 21, fmt::format("{:.{}f}", ratios[i], ratios[i] < 10 ? 1 : 0),
         shade > 0.55 ? "white" : "#222");
    if (row == 0) text(x + cell_width / 2, bottom + 18, std::to_string(widths[column]));
    if (column == 0) text(left / 2, y + 21, pitches[row].label);
  }
  file.print("</svg>\n");
}

}  // namespace bench::heat_map
