// Times lifelib's `upattern` on a binary PBM image. Built and run by lifelib_speed.py.
//
//     upattern IMAGE GENERATIONS plane|plane-tall|plane-any|torus
//
// The rule is the first that the headers were generated for. Prints the final population and the
// seconds spent stepping. `plane-tall` uses the 28 x 44 tiles that lifelib has for AVX-512, and
// `plane-any` the 16 x 16 ones that alone can run a Hensel rule. The others use its 28 x 28 tiles.

#include <chrono>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#define DISABLE_GLIDERS  // Escaping gliders are part of the answer, so do not track them.
#include "upattern.h"

namespace {

constexpr int TILE_WIDTH = 28;

struct Image {
    int64_t width = 0, height = 0;
    std::vector<char> bytes;

    int64_t stride() const { return (width + 7) / 8; }

    // The 8 x 8 cells at (x, y), a byte per row, the top left cell in the lowest bit.
    uint64_t block(int64_t x, int64_t y) const {
        uint64_t cells = 0;
        for (int row = 0; row < 8 && y + row < height; row++) {
            const char byte = bytes[(y + row) * stride() + x / 8];
            for (int column = 0; column < 8 && x + column < width; column++) {
                cells |= uint64_t(byte >> (7 - column) & 1) << (8 * row + column);
            }
        }
        return cells;
    }
};

Image read_image(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::string magic, comment;
    file >> magic;
    while ((file >> std::ws).peek() == '#') std::getline(file, comment);
    Image image;
    file >> image.width >> image.height;
    file.get();
    if (!file || magic != "P4") throw std::runtime_error(path + " is not a binary PBM image");
    image.bytes.resize(image.stride() * image.height);
    if (!file.read(image.bytes.data(), image.bytes.size())) {
        throw std::runtime_error(path + " is cut short");
    }
    return image;
}

// lifelib reduces tile coordinates with an unsigned remainder, so a negative one wraps correctly
// only when the number of tiles is a power of two. Link the tiles again from positive coordinates.
template <typename Universe>
void link_torus(Universe &universe, int64_t columns, int64_t rows) {
    const int steps[6][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}};
    for (int64_t column = 0; column < columns; column++) {
        for (int64_t row = 0; row < rows; row++) {
            for (int side = 0; side < 6; side++) {
                // Going once round the rows of the hexagonal lattice shifts it by rows / 2 columns.
                const int64_t x = column + steps[side][0] + rows / 2 + columns * rows;
                auto *neighbour = universe.coords2ptr(x, row + steps[side][1] + rows);
                universe.coords2ptr(column, row)->neighbours[side] = neighbour;
            }
        }
    }
}

template <typename Universe>
void run(Universe &universe, const Image &image, uint64_t generations) {
    // Above the axis and far enough to the right, every tile coordinate is positive.
    const int64_t left = image.width * (image.height / image.width + 1), top = -image.height;
    for (int64_t y = 0; y < image.height; y += 8) {
        for (int64_t x = 0; x < image.width; x += 8) {
            if (const uint64_t cells = image.block(x, y)) {
                universe.emplace_uint64(0, left + x, top + y, cells);
            }
        }
    }
    const auto start = std::chrono::steady_clock::now();
    universe.advance(0, 0, generations);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::cout << universe.totalPopulation() << ' ' << elapsed.count() << '\n';
}

}  // namespace

int main(int argc, char **argv) try {
    if (argc != 4) throw std::runtime_error("usage: IMAGE GENERATIONS plane|plane-tall|plane-any|torus");
    const Image image = read_image(argv[1]);
    const uint64_t generations = std::stoull(argv[2]);
    const std::string grid = argv[3];
    if (generations % 2) throw std::runtime_error("lifelib takes two generations at a time");

    if (grid == "plane") {
        apg::upattern<apg::VTile28, TILE_WIDTH, 28> universe;
        run(universe, image, generations);
    } else if (grid == "plane-any") {
        apg::upattern<apg::UTile<1, 1>, 16> universe;
        run(universe, image, generations);
#ifdef __AVX512F__
    } else if (grid == "plane-tall") {
        apg::upattern<apg::VTile44, TILE_WIDTH, 44> universe;
        run(universe, image, generations);
#endif
    } else if (grid == "torus" && image.width % TILE_WIDTH == 0 && image.height % 56 == 0) {
        apg::upattern<apg::VTile28, TILE_WIDTH, 28> universe(image.width, image.height);
        link_torus(universe, image.width / TILE_WIDTH, image.height / 28);
        run(universe, image, generations);
    } else {
        throw std::runtime_error("this build cannot run the image on the grid " + grid);
    }
} catch (const std::exception &error) {
    std::cerr << "upattern: " << error.what() << '\n';
    return 1;
}
