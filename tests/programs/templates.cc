// Keeps a compiler busy with templates, and when run, itself.
#include <algorithm>
#include <ctime>
#include <map>
#include <string>
#include <vector>

__attribute__((noinline)) static size_t count_words(int seed)
{
	std::map<std::string, int> counts;
	std::vector<std::string> words(2000);

	for (auto &word : words)
		word = std::to_string(seed = seed * 75 % 65537) +
		       " is too long to be stored in place";
	std::sort(words.begin(), words.end());
	for (const auto &word : words)
		counts[word]++;
	return counts.size();
}

int main()
{
	size_t total = 0;

	while (clock() < CLOCKS_PER_SEC / 4)
		total += count_words(total % 1000 + 1);
	return !total;
}
