// Templates, lambdas and a local class, for comparing inlined frames with addr2line's.
#include <algorithm>
#include <cstdlib>

namespace shapes
{
template <typename T> struct box {
	T sides[64];

	T smallest()
	{
		std::sort(sides, sides + 64, [](T a, T b) { return a % 7 < b % 7; });
		return sides[0];
	}
};
} // namespace shapes

int main(int argc, char **argv)
{
	struct local {
		__attribute__((noinline)) static long parse(const char *text)
		{
			return std::max(strtol(text, nullptr, 10), 3L);
		}
	};
	shapes::box<long> box;

	for (int i = 0; i < 64; i++)
		box.sides[i] = local::parse(argv[i % argc]);
	return box.smallest() > 1;
}
