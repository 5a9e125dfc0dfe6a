// Something for g++ to chew on: deep instantiation of the standard library and of its own types.
#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <regex>
#include <tuple>
#include <variant>
#include <vector>

template <int N> struct Level {
	std::map<int, std::variant<int, std::string, std::tuple<char[N], long>>> items;

	long weigh(std::vector<int> keys)
	{
		long sum = Level<N - 1>().weigh(keys);

		std::ranges::sort(keys, [](int a, int b) { return a % N < b % N; });
		for (int key : keys | std::views::filter([](int key) { return key > N; }))
			sum += std::visit([](auto &item) { return sizeof(item); }, items[key]);
		return sum;
	}
};

template <> struct Level<0> {
	long weigh(const std::vector<int> &keys)
	{
		return std::regex_match(std::to_string(keys.size()), std::regex("[0-9]+"));
	}
};

int main(int argc, char **)
{
	return Level<8>().weigh({ argc, 2, 3 }) == 0;
}
