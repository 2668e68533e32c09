"""Chinese words that carry grammar rather than a subject."""

from attento.nlp.word_lists import parse_word_set

PARTICLES = parse_word_set("的 地 得 了 着 过 吗 呢 吧 啊 呀 之")
QUESTION_WORDS = parse_word_set("什么 哪些 哪个 哪里 哪儿 怎么 怎样 怎么样 如何 为什么 为何 多少 谁 啥")

STOP_WORDS = (
    PARTICLES
    | QUESTION_WORDS
    | parse_word_set(
        "是 有 在 和 与 及 或 被 把 对 向 从 于 为 以 都 也 就 还 又 而 但 将 已 我 你 他 她 它 这 那 个 些"
    )
)
