<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-site/feed.xml</id>
 <title>example-site · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:20.847Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-site/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#3aa120f7e001d5fce8babfdab3c40332bc9f75ca3c62eec85f023d269e30fe09</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational</title>
  <updated>2026-12-26T09:07:20.847Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-26-3aa120f7e001d5fc.html"></link>
  <summary>Receipt 3aa120f7e001, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2320012f7a3d6f4de04bac9aa25abb2805debd10511252a0631bad1f958cad5d</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-26T09:07:20.309Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-26-2320012f7a3d6f4d.html"></link>
  <summary>Receipt 2320012f7a3d, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#a6bed186e4aa9e6efcd593998aa5ba157d15b008368ee892e2c81add372b9d46</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-26T09:07:18.796Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt a6bed186e4aa, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
