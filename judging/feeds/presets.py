"""The outlets that are offered in one click."""

PRESETS = {
    "The New York Times": "https://rss.nytimes.com/services/xml/rss/nyt/HomePage.xml",
    "CNN": "https://www.cnn.com/sitemap/news.xml",  # rss.cnn.com still answers, with items from 2023
    "The Wall Street Journal": "https://feeds.content.dowjones.io/public/rss/RSSWorldNews",  # feeds.a.dj.com froze
    "BBC News": "https://feeds.bbci.co.uk/news/world/rss.xml",
    "The Guardian": "https://www.theguardian.com/world/rss",
    "中国新闻网": "https://www.chinanews.com.cn/rss/importnews.xml",
}
