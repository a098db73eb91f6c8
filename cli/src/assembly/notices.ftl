Headgate ships these libraries in lib/, unchanged. Each is under the licence that its authors declare for it, and its jar
keeps the licence and notice files that they put there.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.artifactId}-${library.version} (${library.groupId})
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${licence.name!"Licence"}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
