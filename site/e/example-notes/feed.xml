<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-notes/feed.xml</id>
 <title>example-notes · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:59.821Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-notes/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#ed29e707ef9816506a089dacd1fd5cb8a6f035d3e94fc42a638b0ff6936b54a4</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking (delete_note, search_notes, remove_note, …)</title>
  <updated>2026-12-31T03:33:59.821Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-31-ed29e707ef981650.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Non-breaking: tool remove_note: added. The page has more. Receipt ed29e707ef98, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#30a9052136d615ebd6012e31f2551a3ae584d40a4bf259c1978821705f368fd8</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-31T03:33:55.131Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 30a9052136d6, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
