<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-site/feed.xml</id>
 <title>example-site · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:50.368Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-site/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#0606e99a59389561d32eaf7fe5e583610ee6cd89b6eac399b4f95137cb812e6d</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational (delete_note, search_notes, GET /notes, …)</title>
  <updated>2026-12-30T07:53:50.368Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-30-0606e99a59389561.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Breaking: operation GET /notes: upper bound lowered. The page has more. Receipt 0606e99a5938, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7148780a660dc4c1b51bc4cb7c8979bea47166623197f805be4bf33fe5e24c32</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-30T07:53:48.212Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-30-7148780a660dc4c1.html"></link>
  <summary>Receipt 7148780a660d, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2e728e6f58dbe1b7290eb78aaf830cbcf1957802f89e57bf94c3df66e87f72fb</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-30T07:53:44.226Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt 2e728e6f58db, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
