//! The date of publication in a page's metadata.

use scraper::{ElementRef, Html};
use serde_json::Value;

use super::selector;

/// Metadata that holds the date of publication, the likeliest first.
const DATE_NAMES: &str = "article:published_time datepublished og:published_time citation_publication_date \
    dcterms.issued dc.date.issued pubdate publishdate publish-date publish_date date dc.date dcterms.date dcterms.created";

pub fn stated(page: &Html) -> Option<String> {
    let stated: Vec<_> = page.select(&selector("meta[content], [itemprop=datePublished]")).collect();
    let in_metadata = DATE_NAMES.split(' ').find_map(|wanted| {
        let is_wanted = |element: &&ElementRef| {
            let mut names = ["property", "name", "itemprop"].into_iter().filter_map(|key| element.attr(key));
            names.any(|name| name.eq_ignore_ascii_case(wanted))
        };
        stated.iter().filter(is_wanted).find_map(|it| it.attr("content").or(it.attr("datetime")))
    });
    in_metadata.map(String::from).or_else(|| {
        let scripts = selector("script[type='application/ld+json']");
        page.select(&scripts)
            .find_map(|it| date_published(&serde_json::from_str(&String::from_iter(it.text())).ok()?))
    })
}

fn date_published(data: &Value) -> Option<String> {
    match data {
        Value::Array(items) => items.iter().find_map(date_published),
        _ => data["datePublished"].as_str().map(String::from).or_else(|| date_published(data.get("@graph")?)),
    }
}
